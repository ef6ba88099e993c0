// One digit of a stable radix sort, over tiles of 2,048 keys. It counts each tile's digits, or with
// `MOVES`, sorts the tile in shared memory and copies it out to where the sums of those counts say.

struct Params {
    wrap: u32,
    len: u32,
    tiles: u32,
    shift: u32,
}

@group(0) @binding(1) var<storage, read> keys: array<vec4u>;
@group(0) @binding(2) var<storage, read> values: array<vec4u>;
// For each digit, for each tile: how many keys go before.
@group(0) @binding(3) var<storage, read> offsets: array<u32>;
// The counts, or the keys.
@group(0) @binding(4) var<storage, read_write> result: array<u32>;
@group(0) @binding(5) var<storage, read_write> moved_values: array<u32>;

var<workgroup> sorted: array<u32, 2048>;
var<workgroup> digit_start: array<u32, 16>;
var<workgroup> digit_offset: array<u32, 16>;

fn digit(key: u32) -> u32 {
    return (ordered(key) >> params.shift) & 15u;
}

// Sixteen counts of 16 bits lie in two vectors, with count `d` in lane `d % 4`.
fn widen(nibbles: u32) -> vec4u {
    return (vec4(nibbles) >> vec4u(0, 4, 8, 12)) & vec4(0x000f000fu);
}

fn count_of(low: vec4u, high: vec4u, d: u32) -> u32 {
    let lanes = select(low, high, d >= 8u);
    let pair = select(lanes.xy, lanes.zw, (d & 2u) != 0u);
    return (select(pair.x, pair.y, (d & 1u) != 0u) >> ((d & 4u) * 4u)) & 0xffffu;
}

fn job(tile: u32, thread: u32) {
    if tile >= params.tiles {
        return;
    }
    let size = min(params.len - tile * 2048u, 2048u);
    let quads = min(vec2(tile * 512u + thread * 2u) + vec2u(0, 1), vec2((params.len - 1u) / 4u));
    var own = array(keys[quads.x], keys[quads.y]);
    var digits: array<u32, 8>;
    var places: array<u32, 8>;
    var nibbles = vec2u();
    for (var i = 0u; i < 8u; i++) {
        // Keys beyond the end take the last digit, and so the last places.
        let d = select(15u, digit(own[i / 4u][i % 4u]), thread * 8u + i < size);
        let shift = (d & 7u) * 4u;
        digits[i] = d;
        places[i] = (select(nibbles.x, nibbles.y, d >= 8u) >> shift) & 15u;
        nibbles += select(vec2(1u << shift, 0u), vec2(0u, 1u << shift), d >= 8u);
    }
    let low = group_sums(thread, widen(nibbles.x));
    let high = group_sums(thread, widen(nibbles.y));
    if !MOVES {
        if thread < 16u {
            result[thread * params.tiles + tile] = count_of(low.total, high.total, thread);
        }
        return;
    }

    if thread < 16u {
        var start = 0u;
        for (var d = 0u; d < 15u; d++) {
            start += select(0u, count_of(low.total, high.total, d), d < thread);
        }
        digit_start[thread] = start;
        digit_offset[thread] = offsets[thread * params.tiles + tile] - start;
    }
    workgroupBarrier();
    for (var i = 0u; i < 8u; i++) {
        places[i] += digit_start[digits[i]] + count_of(low.before, high.before, digits[i]);
        sorted[places[i]] = own[i / 4u][i % 4u];
    }
    workgroupBarrier();
    var targets: array<u32, 8>;
    for (var i = 0u; i < 8u; i++) {
        let place = i * 256u + thread;
        let key = sorted[place];
        targets[i] = digit_offset[digit(key)] + place;
        if place < size {
            result[targets[i]] = key;
        }
    }
    if !CARRIES {
        return;
    }

    own = array(values[quads.x], values[quads.y]);
    workgroupBarrier();
    for (var i = 0u; i < 8u; i++) {
        sorted[places[i]] = own[i / 4u][i % 4u];
    }
    workgroupBarrier();
    for (var i = 0u; i < 8u; i++) {
        if i * 256u + thread < size {
            moved_values[targets[i]] = sorted[i * 256u + thread];
        }
    }
}
