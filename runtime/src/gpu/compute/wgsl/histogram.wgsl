// Adds integers into bins, 32,768 to a workgroup. With `IS_SMALL` a workgroup first has bins of its own.

struct Params {
    wrap: u32,
    len: u32,
    tiles: u32,
    bins: u32,
}

@group(0) @binding(1) var<storage, read> addresses: array<vec4u>;
@group(0) @binding(2) var<storage, read> amounts: array<vec4u>;
@group(0) @binding(3) var<storage, read_write> bins: array<atomic<u32>>;

var<workgroup> own_bins: array<atomic<u32>, 4096>;

fn job(tile: u32, thread: u32) {
    if tile >= params.tiles {
        return;
    }
    if IS_SMALL {
        for (var bin = thread; bin < params.bins; bin += 256u) {
            atomicStore(&own_bins[bin], 0u);
        }
        workgroupBarrier();
    }
    let end = min((params.len + 3u) / 4u, (tile + 1u) * 8192u);
    for (var quad = tile * 8192u + thread; quad < end; quad += 256u) {
        let address = addresses[quad];
        let amount = amounts[quad];
        for (var i = 0u; i < 4u; i++) {
            if address[i] < params.bins && quad * 4u + i < params.len {
                if IS_SMALL {
                    atomicAdd(&own_bins[address[i]], amount[i]);
                } else {
                    atomicAdd(&bins[address[i]], amount[i]);
                }
            }
        }
    }
    if IS_SMALL {
        workgroupBarrier();
        for (var bin = thread; bin < params.bins; bin += 256u) {
            let sum = atomicLoad(&own_bins[bin]);
            if sum != 0u {
                atomicAdd(&bins[bin], sum);
            }
        }
    }
}
