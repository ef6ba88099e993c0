// Running sums across a workgroup, a subgroup at a time. `T` comes from the prelude.

struct Sums {
    // Of the threads before this one.
    before: vec4<T>,
    total: vec4<T>,
}

// A subgroup has at least four threads.
var<workgroup> partial: array<vec4<T>, 64>;
var<private> own_subgroup: u32;
var<private> subgroup_count: u32;

fn group_sums(thread: u32, value: vec4<T>) -> Sums {
    var sums = Sums(subgroupExclusiveAdd(value), vec4<T>());
    let own_total = subgroupAdd(value);
    if thread % (256u / subgroup_count) == 0u {
        partial[own_subgroup] = own_total;
    }
    workgroupBarrier();
    for (var other = 0u; other < subgroup_count; other++) {
        if other == own_subgroup {
            sums.before = sums.total + sums.before;
        }
        sums.total += partial[other];
    }
    workgroupBarrier();
    return sums;
}

// Threads are numbered by subgroup, since nothing ties their usual index to one.
@compute @workgroup_size(256)
fn main(
    @builtin(workgroup_id) group: vec3u,
    @builtin(subgroup_id) subgroup: u32,
    @builtin(num_subgroups) count: u32,
    @builtin(subgroup_invocation_id) member: u32,
) {
    own_subgroup = subgroup;
    subgroup_count = count;
    job(group.z * params.wrap + group.x, subgroup * (256u / count) + member);
}
