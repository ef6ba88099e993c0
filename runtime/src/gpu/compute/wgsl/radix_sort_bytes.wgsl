// One byte of a stable radix sort, over tiles of 4,096 keys, for subgroups of 8 to 32 threads. It
// counts each tile's digits, or with `MOVES`, sorts the tile in shared memory and copies it out to
// where the sums of those counts say.

struct Params {
    wrap: u32,
    len: u32,
    tiles: u32,
    shift: u32,
}

@group(0) @binding(1) var<storage, read> keys: array<u32>;
@group(0) @binding(2) var<storage, read> values: array<u32>;
// For each digit, for each tile: how many keys go before.
@group(0) @binding(3) var<storage, read> offsets: array<u32>;
// The counts, or the keys.
@group(0) @binding(4) var<storage, read_write> result: array<u32>;
@group(0) @binding(5) var<storage, read_write> moved_values: array<u32>;

// First a counter of 16 bits for each subgroup and digit, two subgroups to a word. Then the sorted tile.
var<workgroup> words: array<atomic<u32>, 4096>;
// For each digit: a key's place in the result, less its place in the sorted tile.
var<workgroup> digit_offset: array<atomic<u32>, 256>;

// A thread's 16 words.
alias Own = array<vec4u, 4>;

var<private> own_member: u32;

fn digit(key: u32) -> u32 {
    return (ordered(key) >> params.shift) & 255u;
}

fn digits(four: vec4u) -> vec4u {
    return vec4(digit(four.x), digit(four.y), digit(four.z), digit(four.w));
}

// The positions of four of a thread's keys. A subgroup takes an unbroken stretch, a key each at a time.
fn positions(tile: u32, quad: u32) -> vec4u {
    let size = 256u / subgroup_count;
    return tile * 4096u + (own_subgroup * 16u + quad * 4u + vec4u(0, 1, 2, 3)) * size + own_member;
}

fn load_keys(tile: u32, quad: u32) -> vec4u {
    let at = min(positions(tile, quad), vec4(params.len - 1u));
    return vec4(keys[at.x], keys[at.y], keys[at.z], keys[at.w]);
}

fn load_values(tile: u32, quad: u32) -> vec4u {
    let at = min(positions(tile, quad), vec4(params.len - 1u));
    return vec4(values[at.x], values[at.y], values[at.z], values[at.w]);
}

// Keys beyond the end take the last digit, and so the last places.
fn own_digits(tile: u32, quad: u32, four: vec4u) -> vec4u {
    return select(vec4(255u), digits(four), positions(tile, quad) - tile * 4096u < vec4(tile_size(tile)));
}

fn tile_size(tile: u32) -> u32 {
    return min(params.len - tile * 4096u, 4096u);
}

fn count_digits(tile: u32, thread: u32) {
    let own = Own(load_keys(tile, 0u), load_keys(tile, 1u), load_keys(tile, 2u), load_keys(tile, 3u));
    atomicStore(&digit_offset[thread], 0u);
    workgroupBarrier();
    for (var quad = 0u; quad < 4u; quad++) {
        let four = own_digits(tile, quad, own[quad]);
        atomicAdd(&digit_offset[four.x], 1u);
        atomicAdd(&digit_offset[four.y], 1u);
        atomicAdd(&digit_offset[four.z], 1u);
        atomicAdd(&digit_offset[four.w], 1u);
    }
    workgroupBarrier();
    result[thread * params.tiles + tile] = atomicLoad(&digit_offset[thread]);
}

// The members of the subgroup that agree with this one in a bit of their digits.
fn agreeing(own_digit: u32, bit: u32) -> u32 {
    let is_set = (own_digit & bit) != 0u;
    return subgroupBallot(is_set).x ^ select(0xffffffffu, 0u, is_set);
}

// The members that have the same digit.
fn peers(d: u32) -> u32 {
    let members = 0xffffffffu >> (32u - 256u / subgroup_count);
    let low = agreeing(d, 1u) & agreeing(d, 2u) & agreeing(d, 4u) & agreeing(d, 8u);
    return members & low & agreeing(d, 16u) & agreeing(d, 32u) & agreeing(d, 64u) & agreeing(d, 128u);
}

fn counter_word(own_digit: u32) -> u32 {
    return own_subgroup / 2u * 256u + own_digit;
}

fn counter_shift() -> u32 {
    return own_subgroup % 2u * 16u;
}

// Counts a key, and says how many with its digit the subgroup had before it.
fn rank(own_digit: u32) -> u32 {
    let same = peers(own_digit);
    let leader = firstTrailingBit(same);
    var counters = 0u;
    if own_member == leader {
        counters = atomicAdd(&words[counter_word(own_digit)], countOneBits(same) << counter_shift());
    }
    let earlier = (subgroupShuffle(counters, leader) >> counter_shift()) & 0xffffu;
    return earlier + countOneBits(same & ((1u << own_member) - 1u));
}

// Turns each counter of a digit into the place in the sorted tile of the first key that it counted,
// and gives the first of those places.
fn sum_counters(own_digit: u32) -> u32 {
    var total = 0u;
    for (var pair = 0u; pair < subgroup_count / 2u; pair++) {
        total += atomicLoad(&words[pair * 256u + own_digit]);
    }
    let start = group_sums(own_digit, vec4((total & 0xffffu) + (total >> 16u), 0u, 0u, 0u)).before.x;
    var next = start;
    for (var pair = 0u; pair < subgroup_count / 2u; pair++) {
        let counters = atomicLoad(&words[pair * 256u + own_digit]);
        let second = next + (counters & 0xffffu);
        atomicStore(&words[pair * 256u + own_digit], next | (second << 16u));
        next = second + (counters >> 16u);
    }
    return start;
}

fn load_words(at: vec4u) -> vec4u {
    return vec4(atomicLoad(&words[at.x]), atomicLoad(&words[at.y]), atomicLoad(&words[at.z]), atomicLoad(&words[at.w]));
}

// The place of each of a thread's keys in the sorted tile.
fn find_places(tile: u32, thread: u32, own: Own) -> Own {
    let offset = offsets[thread * params.tiles + tile];
    for (var pair = 0u; pair < subgroup_count / 2u; pair++) {
        atomicStore(&words[pair * 256u + thread], 0u);
    }
    workgroupBarrier();
    let ranked = Own(ranks(tile, 0u, own[0]), ranks(tile, 1u, own[1]), ranks(tile, 2u, own[2]), ranks(tile, 3u, own[3]));
    workgroupBarrier();
    atomicStore(&digit_offset[thread], offset - sum_counters(thread));
    workgroupBarrier();
    return Own(places_of(ranked[0]), places_of(ranked[1]), places_of(ranked[2]), places_of(ranked[3]));
}

// The ranks of four keys, above a byte that holds their digits.
fn ranks(tile: u32, quad: u32, four: vec4u) -> vec4u {
    let d = own_digits(tile, quad, four);
    return (vec4(rank(d.x), rank(d.y), rank(d.z), rank(d.w)) << vec4(8u)) | d;
}

fn places_of(ranked: vec4u) -> vec4u {
    let counters = load_words(counter_word(0u) + (ranked & vec4(255u)));
    return ((counters >> vec4(counter_shift())) & vec4(0xffffu)) + (ranked >> vec4(8u));
}

fn store_words(at: vec4u, four: vec4u) {
    atomicStore(&words[at.x], four.x);
    atomicStore(&words[at.y], four.y);
    atomicStore(&words[at.z], four.z);
    atomicStore(&words[at.w], four.w);
}

// Replaces the tile in shared memory.
fn arrange(places: Own, own: Own) {
    workgroupBarrier();
    store_words(places[0], own[0]);
    store_words(places[1], own[1]);
    store_words(places[2], own[2]);
    store_words(places[3], own[3]);
    workgroupBarrier();
}

// Copies out one key of the sorted tile, and gives its place in the result.
fn move_key(tile: u32, place: u32) -> u32 {
    let key = atomicLoad(&words[place]);
    let destination = atomicLoad(&digit_offset[digit(key)]) + place;
    if place < tile_size(tile) {
        result[destination] = key;
    }
    return destination;
}

fn move_value(tile: u32, place: u32, destination: u32) {
    if place < tile_size(tile) {
        moved_values[destination] = atomicLoad(&words[place]);
    }
}

fn move_keys(tile: u32, first: u32) -> vec4u {
    return vec4(move_key(tile, first), move_key(tile, first + 256u), move_key(tile, first + 512u), move_key(tile, first + 768u));
}

fn move_values(tile: u32, first: u32, destinations: vec4u) {
    move_value(tile, first, destinations.x);
    move_value(tile, first + 256u, destinations.y);
    move_value(tile, first + 512u, destinations.z);
    move_value(tile, first + 768u, destinations.w);
}

// Nothing here loops over a thread's words, since a driver that kept such a loop would keep them in memory.
fn move_tile(tile: u32, thread: u32) {
    var own = Own(load_keys(tile, 0u), load_keys(tile, 1u), load_keys(tile, 2u), load_keys(tile, 3u));
    let places = find_places(tile, thread, own);
    arrange(places, own);
    if CARRIES {
        // They arrive while the keys leave.
        own = Own(load_values(tile, 0u), load_values(tile, 1u), load_values(tile, 2u), load_values(tile, 3u));
    }
    let first = thread + vec4u(0, 1024, 2048, 3072);
    let destinations = Own(move_keys(tile, first.x), move_keys(tile, first.y), move_keys(tile, first.z), move_keys(tile, first.w));
    if CARRIES {
        arrange(places, own);
        move_values(tile, first.x, destinations[0]);
        move_values(tile, first.y, destinations[1]);
        move_values(tile, first.z, destinations[2]);
        move_values(tile, first.w, destinations[3]);
    }
}

fn job(tile: u32, thread: u32) {
    if tile >= params.tiles {
        return;
    }
    own_member = thread % (256u / subgroup_count);
    if MOVES {
        move_tile(tile, thread);
    } else {
        count_digits(tile, thread);
    }
}
