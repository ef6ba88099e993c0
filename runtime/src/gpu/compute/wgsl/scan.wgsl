// A tile of 4,096 elements: its total, or with `SPREADS`, its running sums after those of earlier tiles.

struct Params {
    wrap: u32,
    len: u32,
    tiles: u32,
    is_inclusive: u32,
}

@group(0) @binding(1) var<storage, read> source: array<vec4<T>>;
// Inclusive sums of the tiles' totals.
@group(0) @binding(2) var<storage, read> earlier: array<T>;
@group(0) @binding(3) var<storage, read_write> result: array<Stored>;

fn load(quad: u32) -> vec4<T> {
    let last = (params.len - 1u) / 4u;
    let is_inside = vec4(quad <= last) & (vec4(quad * 4u) + vec4u(0, 1, 2, 3) < vec4(params.len));
    return select(vec4<T>(), source[min(quad, last)], is_inside);
}

// Each lane becomes the sum of those up to it.
fn running(v: vec4<T>) -> vec4<T> {
    let pairs = add(vec4<T>(T(), v.xyz), v);
    return add(vec4<T>(T(), T(), pairs.xy), pairs);
}

fn spread(quad: u32, start: T, sums: vec4<T>) {
    if quad <= (params.len - 1u) / 4u {
        let own = select(vec4<T>(T(), sums.xyz), sums, params.is_inclusive != 0u);
        result[quad] = stored(add(vec4(start), own));
    }
}

fn job(tile: u32, thread: u32) {
    if tile >= params.tiles {
        return;
    }
    // A thread has one quad of each quarter of the tile, so that neighbours load neighbours.
    let quad = tile * 1024u + thread;
    let a = running(load(quad));
    let b = running(load(quad + 256u));
    let c = running(load(quad + 512u));
    let d = running(load(quad + 768u));
    let sums = group_sums(thread, vec4(a.w, b.w, c.w, d.w));
    let quarters = running(sums.total);
    if !SPREADS {
        if thread == 0u {
            result[tile] = stored(quarters.wwww);
        }
        return;
    }
    let before_tile = select(earlier[max(tile, 1u) - 1u], T(), tile == 0u);
    let starts = add(vec4(before_tile), add(vec4<T>(T(), quarters.xyz), sums.before));
    spread(quad, starts.x, a);
    spread(quad + 256u, starts.y, b);
    spread(quad + 512u, starts.z, c);
    spread(quad + 768u, starts.w, d);
}
