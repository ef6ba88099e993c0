// Running sums across a workgroup, through shared memory. `T` and `add` come from the prelude.

struct Sums {
    // Of the threads before this one.
    before: vec4<T>,
    total: vec4<T>,
}

var<workgroup> partial: array<vec4<T>, 256>;

fn group_sums(thread: u32, value: vec4<T>) -> Sums {
    var sum = value;
    partial[thread] = sum;
    for (var reach = 1u; reach < 256u; reach *= 2u) {
        workgroupBarrier();
        if thread >= reach {
            sum = add(partial[thread - reach], sum);
        }
        workgroupBarrier();
        partial[thread] = sum;
    }
    workgroupBarrier();
    let sums = Sums(select(partial[max(thread, 1u) - 1u], vec4<T>(), thread == 0u), partial[255]);
    workgroupBarrier();
    return sums;
}

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    job(group.z * params.wrap + group.x, thread);
}
