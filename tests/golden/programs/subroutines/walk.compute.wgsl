// The Brook kernel `walk`. Its inputs have the shape of its domain.
// Dispatch a workgroup along x for every 256 elements. Any `first` or `wrap_x` is 0.
//
// binding 0: uniforms, a word each
//   wrap_x: workgroups that a step of the dispatch's .z adds along .x
//   count: how many elements this pass makes
//   n: the constant n
//   table_last_x: table: its extent less 1 along .x
// binding 1: table, row-major, 8 bytes an element
// binding 2: x, row-major, 8 bytes an element
// binding 3: r, row-major, 8 bytes an element

enable wgpu_f64;

struct Params {
    wrap_x: u32,
    count: u32,
    n: i32,
    table_last_x: i32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> table: array<vec2<u32>>;
@group(0) @binding(2) var<storage, read> x: array<vec2<u32>>;
@group(0) @binding(3) var<storage, read_write> r: array<vec2<u32>>;

var<private> brook_zero: u32;

// GLSL cannot get at the bits of a double. The choice hides a literal, and the factor a sign.
fn brook_opaque_f64(x: f64) -> f64 {
    return select(x, f64(brook_zero), brook_zero != 0u) * f64(i32(brook_zero) + 1);
}

// The 64 bits of 2 / pi from a place on. Its point is after the first 64.
fn brook_two_over_pi_f64(place: u32) -> u64 {
    var words = array<u64, 21>(
        0lu, 0xa2f9836e4e441529lu, 0xfc2757d1f534ddc0lu, 0xdb6295993c439041lu,
        0xfe5163abdebbc561lu, 0xb7246e3a424dd2e0lu, 0x06492eea09d1921clu, 0xfe1deb1cb129a73elu,
        0xe88235f52ebb4484lu, 0xe99c7026b45f7e41lu, 0x3991d639835339f4lu, 0x9c845f8bbdf9283blu,
        0x1ff897ffde05980flu, 0xef2f118b5a0a6d1flu, 0x6d367ecf27cb09b7lu, 0x4f463f669e5fea2dlu,
        0x7527bac7ebe5f17blu, 0x3d0739f78a5292ealu, 0x6bfb5fb11f8d5d08lu, 0x56033046fc7b6bablu,
        0xf0cfbc209af4361dlu,
    );
    let word = min(place >> 6u, 19u);
    return (words[word] << (place & 63u)) | ((words[word + 1u] >> 1u) >> (63u - (place & 63u)));
}

// The high word of a product of 64-bit words.
fn brook_high_product_f64(a: u64, b: u64) -> u64 {
    let low = (a & 0xfffffffflu) * (b & 0xfffffffflu);
    let middle = (a >> 32u) * (b & 0xfffffffflu) + (low >> 32u);
    let other = (a & 0xfffffffflu) * (b >> 32u) + (middle & 0xfffffffflu);
    return (a >> 32u) * (b >> 32u) + (middle >> 32u) + (other >> 32u);
}

// Payne and Hanek's reduction: only 192 bits of 2 / pi reach the last two whole bits and the fraction.
fn brook_far_quarters_f64(size: f64) -> vec2<f64> {
    let digits = (bitcast<u64>(size) & 0xffffffffffffflu) | 0x10000000000000lu;
    let place = u32(bitcast<u64>(size) >> 52u) - 1013u;
    let second = brook_two_over_pi_f64(place + 64u);
    let low = digits * second + brook_high_product_f64(digits, brook_two_over_pi_f64(place + 128u));
    let high = digits * brook_two_over_pi_f64(place) + brook_high_product_f64(digits, second) + u64(u32(low < digits * second));
    let upper = f64(i64((high << 2u) | (low >> 62u)));
    let fraction = fma(f64((low << 2u) >> 11u), 0x1p-117lf, upper * 0x1p-64lf);
    return vec2(fraction * 1.5707963267948966lf, f64((high + 0x2000000000000000lu) >> 62u));
}

// An angle as what it exceeds the nearest quarter turn by, and the number of quarters.
fn brook_quarters_f64(size: f64) -> vec2<f64> {
    if size > 5e5lf {
        return brook_far_quarters_f64(size);
    }
    let count = floor(fma(size, 0.6366197723675814lf, 0.5lf));
    var rest = brook_opaque_f64(fma(count, -1.5707963267341256lf, size));
    rest = brook_opaque_f64(fma(count, -6.077100506303966e-11lf, rest));
    rest = brook_opaque_f64(fma(count, -2.0222662487111665e-21lf, rest));
    return vec2(brook_opaque_f64(fma(count, -8.4784276603689e-32lf, rest)), count);
}

fn brook_nan_if_f64(x: f64, is_invalid: bool) -> f64 {
    return bitcast<f64>(select(bitcast<u64>(x), ~0x8000000000000000lu, is_invalid));
}

// Drivers assume that floats are finite, so this looks at the bits.
fn brook_is_nan_f64(x: f64) -> bool {
    return (bitcast<u64>(x) & ~0x8000000000000000lu) > 0x7ff0000000000000lu;
}

// The value for the magnitude of an angle, as an odd function gives it for the angle.
fn brook_as_odd_f64(value: f64, x: f64) -> f64 {
    return brook_nan_if_f64(bitcast<f64>(bitcast<u64>(value) ^ (bitcast<u64>(x) & 0x8000000000000000lu)), brook_is_nan_f64(x));
}

// The sine of a small angle and some more quarter turns.
fn brook_turned_sin_f64(r: f64, quarters: i32) -> f64 {
    let square = r * r;
    var odd = -7.586543634101903e-13lf;
    odd = fma(odd, square, 1.6058529011960858e-10lf);
    odd = fma(odd, square, -2.5052106215978872e-08lf);
    odd = fma(odd, square, 2.7557319219291695e-06lf);
    odd = fma(odd, square, -0.00019841269841265003lf);
    odd = fma(odd, square, 0.008333333333333331lf);
    odd = fma(odd, square, -0.16666666666666666lf);
    var even = -1.1367737967566424e-11lf;
    even = fma(even, square, 2.087588231008569e-09lf);
    even = fma(even, square, -2.755731553837009e-07lf);
    even = fma(even, square, 2.480158729361283e-05lf);
    even = fma(even, square, -0.0013888888888880671lf);
    even = fma(even, square, 0.04166666666666664lf);
    even = fma(even, square, -0.5lf);
    let size = select(r + brook_opaque_f64(r * square * odd), 1.0lf + brook_opaque_f64(square * even), (quarters & 1) == 1);
    return brook_opaque_f64(select(size, -size, (quarters & 2) == 2));
}

fn brook_is_inf_f64(x: f64) -> bool {
    return (bitcast<u64>(x) & ~0x8000000000000000lu) == 0x7ff0000000000000lu;
}

fn brook_sin_f64(x: f64) -> f64 {
    let angle = brook_quarters_f64(abs(x));
    return brook_nan_if_f64(brook_as_odd_f64(brook_turned_sin_f64(angle.x, i32(angle.y)), x), brook_is_inf_f64(x));
}

// What a device makes of a number that is too large does not matter, since it is not selected.
fn brook_to_int_f64(x: f64) -> i32 {
    let inside = i32(max(x, -2147483648.0));
    return select(select(inside, 2147483647, x >= 2147483648.0), 0, brook_is_nan_f64(x));
}

fn brook_add_f64(a: f64, b: f64) -> f64 {
    return fma(a, brook_opaque_f64(1.0), b);
}

fn brook_index_f64(x: f64) -> i32 {
    return brook_to_int_f64(floor(brook_add_f64(x, 0.25)));
}

@compute @workgroup_size(256)
fn walk(@builtin(workgroup_id) workgroup_id: vec3u, @builtin(local_invocation_index) thread_id: u32) {
    brook_zero = u32(min(i32(params.wrap_x), 0));
    var r_2: f64;
    var i: i32;
    var chosen: f64;
    var chosen_2: f64;
    var chosen_3: f64;
    var chosen_4: f64;
    var chosen_5: f64;
    var chosen_6: f64;
    var chosen_7: f64;
    var chosen_8: f64;
    var chosen_9: f64;
    var chosen_10: f64;
    var chosen_11: f64;
    var chosen_12: f64;
    var chosen_13: f64;
    var chosen_14: f64;
    var chosen_15: f64;
    var chosen_16: f64;
    var chosen_17: f64;
    var chosen_18: f64;
    var chosen_19: f64;
    var chosen_20: f64;
    var chosen_21: f64;
    var chosen_22: f64;
    var chosen_23: f64;
    var chosen_24: f64;
    var chosen_25: f64;
    var chosen_26: f64;
    var chosen_27: f64;
    var chosen_28: f64;
    var chosen_29: f64;
    var chosen_30: f64;
    var chosen_31: f64;
    var chosen_32: f64;
    var chosen_33: f64;
    var chosen_34: f64;
    var chosen_35: f64;
    var chosen_36: f64;
    var chosen_37: f64;
    var chosen_38: f64;
    var chosen_39: f64;
    var chosen_40: f64;
    var chosen_41: f64;
    var chosen_42: f64;
    var chosen_43: f64;
    var chosen_44: f64;
    var chosen_45: f64;
    var chosen_46: f64;
    var chosen_47: f64;
    var chosen_48: f64;
    var chosen_49: f64;
    var chosen_50: f64;
    var chosen_51: f64;
    var chosen_52: f64;
    var chosen_53: f64;
    var chosen_54: f64;
    var chosen_55: f64;
    var chosen_56: f64;
    var chosen_57: f64;
    var chosen_58: f64;
    var chosen_59: f64;
    var chosen_60: f64;
    var chosen_61: f64;
    var chosen_62: f64;
    var chosen_63: f64;
    var chosen_64: f64;
    var chosen_65: f64;
    var chosen_66: f64;
    var chosen_67: f64;
    var chosen_68: f64;
    var chosen_69: f64;
    var chosen_70: f64;
    var chosen_71: f64;
    var chosen_72: f64;
    var chosen_73: f64;
    var chosen_74: f64;
    var chosen_75: f64;
    var chosen_76: f64;
    var chosen_77: f64;
    var chosen_78: f64;
    var chosen_79: f64;
    var chosen_80: f64;
    var chosen_81: f64;
    var chosen_82: f64;
    var chosen_83: f64;
    var chosen_84: f64;
    var chosen_85: f64;
    var chosen_86: f64;
    var chosen_87: f64;
    var chosen_88: f64;
    var chosen_89: f64;
    var chosen_90: f64;
    var chosen_91: f64;
    var chosen_92: f64;
    var chosen_93: f64;
    var chosen_94: f64;
    var chosen_95: f64;
    var chosen_96: f64;
    var chosen_97: f64;
    var chosen_98: f64;
    var chosen_99: f64;
    var chosen_100: f64;
    var chosen_101: f64;
    var chosen_102: f64;
    var chosen_103: f64;
    var chosen_104: f64;
    var chosen_105: f64;
    var chosen_106: f64;
    var chosen_107: f64;
    var chosen_108: f64;
    var chosen_109: f64;
    var chosen_110: f64;
    var chosen_111: f64;
    var chosen_112: f64;
    var chosen_113: f64;
    var chosen_114: f64;
    var chosen_115: f64;
    var chosen_116: f64;
    var chosen_117: f64;
    var chosen_118: f64;
    var chosen_119: f64;
    var chosen_120: f64;
    var chosen_121: f64;
    var chosen_122: f64;
    var chosen_123: f64;
    var chosen_124: f64;
    var chosen_125: f64;
    var chosen_126: f64;
    var chosen_127: f64;
    var chosen_128: f64;
    let t = workgroup_id.x + (workgroup_id.z * params.wrap_x);
    let t_2 = thread_id + (t * 256u);
    let zero = brook_opaque_f64(0.0lf);
    let one = brook_opaque_f64(1.0lf);
    if (t <= (params.count / 256u)) & (t_2 < params.count) {
        let t_3 = x[t_2];
        let x_2 = bitcast<f64>(u64(t_3.x) | (u64(t_3.y) << 32u));
        chosen = zero;
        if x_2 < 1.0lf {
            let t_4 = table[u32(max(min(brook_index_f64(x_2), params.table_last_x), 0))];
            let chosen_129 = fma(brook_opaque_f64(brook_sin_f64(x_2)), one, bitcast<f64>(u64(t_4.x) | (u64(t_4.y) << 32u)));
            chosen = chosen_129;
        } else {
            let t_5 = max(min(brook_index_f64(fma(x_2, one, one)), params.table_last_x), 0);
            let t_6 = table[u32(t_5)];
            chosen = fma(x_2, x_2, -bitcast<f64>(u64(t_6.x) | (u64(t_6.y) << 32u)));
        }
        let chosen_130 = chosen;
        chosen_2 = zero;
        if chosen_130 < 1.0lf {
            let t_7 = u32(max(min(brook_index_f64(chosen_130), params.table_last_x), 0));
            let t_8 = table[t_7];
            let chosen_131 = fma(brook_opaque_f64(brook_sin_f64(chosen_130)), one, bitcast<f64>(u64(t_8.x) | (u64(t_8.y) << 32u)));
            chosen_2 = chosen_131;
        } else {
            let t_9 = max(min(brook_index_f64(fma(chosen_130, one, one)), params.table_last_x), 0);
            let t_10 = table[u32(t_9)];
            let chosen_132 = fma(chosen_130, chosen_130, -bitcast<f64>(u64(t_10.x) | (u64(t_10.y) << 32u)));
            chosen_2 = chosen_132;
        }
        let chosen_133 = chosen_2;
        chosen_3 = zero;
        if chosen_133 < 1.0lf {
            let t_11 = u32(max(min(brook_index_f64(chosen_133), params.table_last_x), 0));
            let t_12 = table[t_11];
            let chosen_134 = fma(brook_opaque_f64(brook_sin_f64(chosen_133)), one, bitcast<f64>(u64(t_12.x) | (u64(t_12.y) << 32u)));
            chosen_3 = chosen_134;
        } else {
            let t_13 = max(min(brook_index_f64(fma(chosen_133, one, one)), params.table_last_x), 0);
            let t_14 = table[u32(t_13)];
            let chosen_135 = fma(chosen_133, chosen_133, -bitcast<f64>(u64(t_14.x) | (u64(t_14.y) << 32u)));
            chosen_3 = chosen_135;
        }
        let chosen_136 = chosen_3;
        chosen_4 = zero;
        if chosen_136 < 1.0lf {
            let t_15 = u32(max(min(brook_index_f64(chosen_136), params.table_last_x), 0));
            let t_16 = table[t_15];
            let chosen_137 = fma(brook_opaque_f64(brook_sin_f64(chosen_136)), one, bitcast<f64>(u64(t_16.x) | (u64(t_16.y) << 32u)));
            chosen_4 = chosen_137;
        } else {
            let t_17 = max(min(brook_index_f64(fma(chosen_136, one, one)), params.table_last_x), 0);
            let t_18 = table[u32(t_17)];
            let chosen_138 = fma(chosen_136, chosen_136, -bitcast<f64>(u64(t_18.x) | (u64(t_18.y) << 32u)));
            chosen_4 = chosen_138;
        }
        let chosen_139 = chosen_4;
        chosen_5 = zero;
        if chosen_139 < 1.0lf {
            let t_19 = u32(max(min(brook_index_f64(chosen_139), params.table_last_x), 0));
            let t_20 = table[t_19];
            let chosen_140 = fma(brook_opaque_f64(brook_sin_f64(chosen_139)), one, bitcast<f64>(u64(t_20.x) | (u64(t_20.y) << 32u)));
            chosen_5 = chosen_140;
        } else {
            let t_21 = max(min(brook_index_f64(fma(chosen_139, one, one)), params.table_last_x), 0);
            let t_22 = table[u32(t_21)];
            let chosen_141 = fma(chosen_139, chosen_139, -bitcast<f64>(u64(t_22.x) | (u64(t_22.y) << 32u)));
            chosen_5 = chosen_141;
        }
        let chosen_142 = chosen_5;
        chosen_6 = zero;
        if chosen_142 < 1.0lf {
            let t_23 = u32(max(min(brook_index_f64(chosen_142), params.table_last_x), 0));
            let t_24 = table[t_23];
            let chosen_143 = fma(brook_opaque_f64(brook_sin_f64(chosen_142)), one, bitcast<f64>(u64(t_24.x) | (u64(t_24.y) << 32u)));
            chosen_6 = chosen_143;
        } else {
            let t_25 = max(min(brook_index_f64(fma(chosen_142, one, one)), params.table_last_x), 0);
            let t_26 = table[u32(t_25)];
            let chosen_144 = fma(chosen_142, chosen_142, -bitcast<f64>(u64(t_26.x) | (u64(t_26.y) << 32u)));
            chosen_6 = chosen_144;
        }
        let chosen_145 = chosen_6;
        chosen_7 = zero;
        if chosen_145 < 1.0lf {
            let t_27 = u32(max(min(brook_index_f64(chosen_145), params.table_last_x), 0));
            let t_28 = table[t_27];
            let chosen_146 = fma(brook_opaque_f64(brook_sin_f64(chosen_145)), one, bitcast<f64>(u64(t_28.x) | (u64(t_28.y) << 32u)));
            chosen_7 = chosen_146;
        } else {
            let t_29 = max(min(brook_index_f64(fma(chosen_145, one, one)), params.table_last_x), 0);
            let t_30 = table[u32(t_29)];
            let chosen_147 = fma(chosen_145, chosen_145, -bitcast<f64>(u64(t_30.x) | (u64(t_30.y) << 32u)));
            chosen_7 = chosen_147;
        }
        let chosen_148 = chosen_7;
        chosen_8 = zero;
        if chosen_148 < 1.0lf {
            let t_31 = u32(max(min(brook_index_f64(chosen_148), params.table_last_x), 0));
            let t_32 = table[t_31];
            let chosen_149 = fma(brook_opaque_f64(brook_sin_f64(chosen_148)), one, bitcast<f64>(u64(t_32.x) | (u64(t_32.y) << 32u)));
            chosen_8 = chosen_149;
        } else {
            let t_33 = max(min(brook_index_f64(fma(chosen_148, one, one)), params.table_last_x), 0);
            let t_34 = table[u32(t_33)];
            let chosen_150 = fma(chosen_148, chosen_148, -bitcast<f64>(u64(t_34.x) | (u64(t_34.y) << 32u)));
            chosen_8 = chosen_150;
        }
        let chosen_151 = chosen_8;
        chosen_9 = zero;
        if chosen_151 < 1.0lf {
            let t_35 = u32(max(min(brook_index_f64(chosen_151), params.table_last_x), 0));
            let t_36 = table[t_35];
            let chosen_152 = fma(brook_opaque_f64(brook_sin_f64(chosen_151)), one, bitcast<f64>(u64(t_36.x) | (u64(t_36.y) << 32u)));
            chosen_9 = chosen_152;
        } else {
            let t_37 = max(min(brook_index_f64(fma(chosen_151, one, one)), params.table_last_x), 0);
            let t_38 = table[u32(t_37)];
            let chosen_153 = fma(chosen_151, chosen_151, -bitcast<f64>(u64(t_38.x) | (u64(t_38.y) << 32u)));
            chosen_9 = chosen_153;
        }
        let chosen_154 = chosen_9;
        chosen_10 = zero;
        if chosen_154 < 1.0lf {
            let t_39 = u32(max(min(brook_index_f64(chosen_154), params.table_last_x), 0));
            let t_40 = table[t_39];
            let chosen_155 = fma(brook_opaque_f64(brook_sin_f64(chosen_154)), one, bitcast<f64>(u64(t_40.x) | (u64(t_40.y) << 32u)));
            chosen_10 = chosen_155;
        } else {
            let t_41 = max(min(brook_index_f64(fma(chosen_154, one, one)), params.table_last_x), 0);
            let t_42 = table[u32(t_41)];
            let chosen_156 = fma(chosen_154, chosen_154, -bitcast<f64>(u64(t_42.x) | (u64(t_42.y) << 32u)));
            chosen_10 = chosen_156;
        }
        let chosen_157 = chosen_10;
        chosen_11 = zero;
        if chosen_157 < 1.0lf {
            let t_43 = u32(max(min(brook_index_f64(chosen_157), params.table_last_x), 0));
            let t_44 = table[t_43];
            let chosen_158 = fma(brook_opaque_f64(brook_sin_f64(chosen_157)), one, bitcast<f64>(u64(t_44.x) | (u64(t_44.y) << 32u)));
            chosen_11 = chosen_158;
        } else {
            let t_45 = max(min(brook_index_f64(fma(chosen_157, one, one)), params.table_last_x), 0);
            let t_46 = table[u32(t_45)];
            let chosen_159 = fma(chosen_157, chosen_157, -bitcast<f64>(u64(t_46.x) | (u64(t_46.y) << 32u)));
            chosen_11 = chosen_159;
        }
        let chosen_160 = chosen_11;
        chosen_12 = zero;
        if chosen_160 < 1.0lf {
            let t_47 = u32(max(min(brook_index_f64(chosen_160), params.table_last_x), 0));
            let t_48 = table[t_47];
            let chosen_161 = fma(brook_opaque_f64(brook_sin_f64(chosen_160)), one, bitcast<f64>(u64(t_48.x) | (u64(t_48.y) << 32u)));
            chosen_12 = chosen_161;
        } else {
            let t_49 = max(min(brook_index_f64(fma(chosen_160, one, one)), params.table_last_x), 0);
            let t_50 = table[u32(t_49)];
            let chosen_162 = fma(chosen_160, chosen_160, -bitcast<f64>(u64(t_50.x) | (u64(t_50.y) << 32u)));
            chosen_12 = chosen_162;
        }
        let chosen_163 = chosen_12;
        chosen_13 = zero;
        if chosen_163 < 1.0lf {
            let t_51 = u32(max(min(brook_index_f64(chosen_163), params.table_last_x), 0));
            let t_52 = table[t_51];
            let chosen_164 = fma(brook_opaque_f64(brook_sin_f64(chosen_163)), one, bitcast<f64>(u64(t_52.x) | (u64(t_52.y) << 32u)));
            chosen_13 = chosen_164;
        } else {
            let t_53 = max(min(brook_index_f64(fma(chosen_163, one, one)), params.table_last_x), 0);
            let t_54 = table[u32(t_53)];
            let chosen_165 = fma(chosen_163, chosen_163, -bitcast<f64>(u64(t_54.x) | (u64(t_54.y) << 32u)));
            chosen_13 = chosen_165;
        }
        let chosen_166 = chosen_13;
        chosen_14 = zero;
        if chosen_166 < 1.0lf {
            let t_55 = u32(max(min(brook_index_f64(chosen_166), params.table_last_x), 0));
            let t_56 = table[t_55];
            let chosen_167 = fma(brook_opaque_f64(brook_sin_f64(chosen_166)), one, bitcast<f64>(u64(t_56.x) | (u64(t_56.y) << 32u)));
            chosen_14 = chosen_167;
        } else {
            let t_57 = max(min(brook_index_f64(fma(chosen_166, one, one)), params.table_last_x), 0);
            let t_58 = table[u32(t_57)];
            let chosen_168 = fma(chosen_166, chosen_166, -bitcast<f64>(u64(t_58.x) | (u64(t_58.y) << 32u)));
            chosen_14 = chosen_168;
        }
        let chosen_169 = chosen_14;
        chosen_15 = zero;
        if chosen_169 < 1.0lf {
            let t_59 = u32(max(min(brook_index_f64(chosen_169), params.table_last_x), 0));
            let t_60 = table[t_59];
            let chosen_170 = fma(brook_opaque_f64(brook_sin_f64(chosen_169)), one, bitcast<f64>(u64(t_60.x) | (u64(t_60.y) << 32u)));
            chosen_15 = chosen_170;
        } else {
            let t_61 = max(min(brook_index_f64(fma(chosen_169, one, one)), params.table_last_x), 0);
            let t_62 = table[u32(t_61)];
            let chosen_171 = fma(chosen_169, chosen_169, -bitcast<f64>(u64(t_62.x) | (u64(t_62.y) << 32u)));
            chosen_15 = chosen_171;
        }
        let chosen_172 = chosen_15;
        chosen_16 = zero;
        if chosen_172 < 1.0lf {
            let t_63 = u32(max(min(brook_index_f64(chosen_172), params.table_last_x), 0));
            let t_64 = table[t_63];
            let chosen_173 = fma(brook_opaque_f64(brook_sin_f64(chosen_172)), one, bitcast<f64>(u64(t_64.x) | (u64(t_64.y) << 32u)));
            chosen_16 = chosen_173;
        } else {
            let t_65 = max(min(brook_index_f64(fma(chosen_172, one, one)), params.table_last_x), 0);
            let t_66 = table[u32(t_65)];
            let chosen_174 = fma(chosen_172, chosen_172, -bitcast<f64>(u64(t_66.x) | (u64(t_66.y) << 32u)));
            chosen_16 = chosen_174;
        }
        let chosen_175 = chosen_16;
        chosen_17 = zero;
        if chosen_175 < 1.0lf {
            let t_67 = u32(max(min(brook_index_f64(chosen_175), params.table_last_x), 0));
            let t_68 = table[t_67];
            let chosen_176 = fma(brook_opaque_f64(brook_sin_f64(chosen_175)), one, bitcast<f64>(u64(t_68.x) | (u64(t_68.y) << 32u)));
            chosen_17 = chosen_176;
        } else {
            let t_69 = max(min(brook_index_f64(fma(chosen_175, one, one)), params.table_last_x), 0);
            let t_70 = table[u32(t_69)];
            let chosen_177 = fma(chosen_175, chosen_175, -bitcast<f64>(u64(t_70.x) | (u64(t_70.y) << 32u)));
            chosen_17 = chosen_177;
        }
        let chosen_178 = chosen_17;
        chosen_18 = zero;
        if chosen_178 < 1.0lf {
            let t_71 = u32(max(min(brook_index_f64(chosen_178), params.table_last_x), 0));
            let t_72 = table[t_71];
            let chosen_179 = fma(brook_opaque_f64(brook_sin_f64(chosen_178)), one, bitcast<f64>(u64(t_72.x) | (u64(t_72.y) << 32u)));
            chosen_18 = chosen_179;
        } else {
            let t_73 = max(min(brook_index_f64(fma(chosen_178, one, one)), params.table_last_x), 0);
            let t_74 = table[u32(t_73)];
            let chosen_180 = fma(chosen_178, chosen_178, -bitcast<f64>(u64(t_74.x) | (u64(t_74.y) << 32u)));
            chosen_18 = chosen_180;
        }
        let chosen_181 = chosen_18;
        chosen_19 = zero;
        if chosen_181 < 1.0lf {
            let t_75 = u32(max(min(brook_index_f64(chosen_181), params.table_last_x), 0));
            let t_76 = table[t_75];
            let chosen_182 = fma(brook_opaque_f64(brook_sin_f64(chosen_181)), one, bitcast<f64>(u64(t_76.x) | (u64(t_76.y) << 32u)));
            chosen_19 = chosen_182;
        } else {
            let t_77 = max(min(brook_index_f64(fma(chosen_181, one, one)), params.table_last_x), 0);
            let t_78 = table[u32(t_77)];
            let chosen_183 = fma(chosen_181, chosen_181, -bitcast<f64>(u64(t_78.x) | (u64(t_78.y) << 32u)));
            chosen_19 = chosen_183;
        }
        let chosen_184 = chosen_19;
        chosen_20 = zero;
        if chosen_184 < 1.0lf {
            let t_79 = u32(max(min(brook_index_f64(chosen_184), params.table_last_x), 0));
            let t_80 = table[t_79];
            let chosen_185 = fma(brook_opaque_f64(brook_sin_f64(chosen_184)), one, bitcast<f64>(u64(t_80.x) | (u64(t_80.y) << 32u)));
            chosen_20 = chosen_185;
        } else {
            let t_81 = max(min(brook_index_f64(fma(chosen_184, one, one)), params.table_last_x), 0);
            let t_82 = table[u32(t_81)];
            let chosen_186 = fma(chosen_184, chosen_184, -bitcast<f64>(u64(t_82.x) | (u64(t_82.y) << 32u)));
            chosen_20 = chosen_186;
        }
        let chosen_187 = chosen_20;
        chosen_21 = zero;
        if chosen_187 < 1.0lf {
            let t_83 = u32(max(min(brook_index_f64(chosen_187), params.table_last_x), 0));
            let t_84 = table[t_83];
            let chosen_188 = fma(brook_opaque_f64(brook_sin_f64(chosen_187)), one, bitcast<f64>(u64(t_84.x) | (u64(t_84.y) << 32u)));
            chosen_21 = chosen_188;
        } else {
            let t_85 = max(min(brook_index_f64(fma(chosen_187, one, one)), params.table_last_x), 0);
            let t_86 = table[u32(t_85)];
            let chosen_189 = fma(chosen_187, chosen_187, -bitcast<f64>(u64(t_86.x) | (u64(t_86.y) << 32u)));
            chosen_21 = chosen_189;
        }
        let chosen_190 = chosen_21;
        chosen_22 = zero;
        if chosen_190 < 1.0lf {
            let t_87 = u32(max(min(brook_index_f64(chosen_190), params.table_last_x), 0));
            let t_88 = table[t_87];
            let chosen_191 = fma(brook_opaque_f64(brook_sin_f64(chosen_190)), one, bitcast<f64>(u64(t_88.x) | (u64(t_88.y) << 32u)));
            chosen_22 = chosen_191;
        } else {
            let t_89 = max(min(brook_index_f64(fma(chosen_190, one, one)), params.table_last_x), 0);
            let t_90 = table[u32(t_89)];
            let chosen_192 = fma(chosen_190, chosen_190, -bitcast<f64>(u64(t_90.x) | (u64(t_90.y) << 32u)));
            chosen_22 = chosen_192;
        }
        let chosen_193 = chosen_22;
        chosen_23 = zero;
        if chosen_193 < 1.0lf {
            let t_91 = u32(max(min(brook_index_f64(chosen_193), params.table_last_x), 0));
            let t_92 = table[t_91];
            let chosen_194 = fma(brook_opaque_f64(brook_sin_f64(chosen_193)), one, bitcast<f64>(u64(t_92.x) | (u64(t_92.y) << 32u)));
            chosen_23 = chosen_194;
        } else {
            let t_93 = max(min(brook_index_f64(fma(chosen_193, one, one)), params.table_last_x), 0);
            let t_94 = table[u32(t_93)];
            let chosen_195 = fma(chosen_193, chosen_193, -bitcast<f64>(u64(t_94.x) | (u64(t_94.y) << 32u)));
            chosen_23 = chosen_195;
        }
        let chosen_196 = chosen_23;
        chosen_24 = zero;
        if chosen_196 < 1.0lf {
            let t_95 = u32(max(min(brook_index_f64(chosen_196), params.table_last_x), 0));
            let t_96 = table[t_95];
            let chosen_197 = fma(brook_opaque_f64(brook_sin_f64(chosen_196)), one, bitcast<f64>(u64(t_96.x) | (u64(t_96.y) << 32u)));
            chosen_24 = chosen_197;
        } else {
            let t_97 = max(min(brook_index_f64(fma(chosen_196, one, one)), params.table_last_x), 0);
            let t_98 = table[u32(t_97)];
            let chosen_198 = fma(chosen_196, chosen_196, -bitcast<f64>(u64(t_98.x) | (u64(t_98.y) << 32u)));
            chosen_24 = chosen_198;
        }
        let chosen_199 = chosen_24;
        chosen_25 = zero;
        if chosen_199 < 1.0lf {
            let t_99 = u32(max(min(brook_index_f64(chosen_199), params.table_last_x), 0));
            let t_100 = table[t_99];
            let chosen_200 = fma(brook_opaque_f64(brook_sin_f64(chosen_199)), one, bitcast<f64>(u64(t_100.x) | (u64(t_100.y) << 32u)));
            chosen_25 = chosen_200;
        } else {
            let t_101 = max(min(brook_index_f64(fma(chosen_199, one, one)), params.table_last_x), 0);
            let t_102 = table[u32(t_101)];
            let chosen_201 = fma(chosen_199, chosen_199, -bitcast<f64>(u64(t_102.x) | (u64(t_102.y) << 32u)));
            chosen_25 = chosen_201;
        }
        let chosen_202 = chosen_25;
        chosen_26 = zero;
        if chosen_202 < 1.0lf {
            let t_103 = u32(max(min(brook_index_f64(chosen_202), params.table_last_x), 0));
            let t_104 = table[t_103];
            let chosen_203 = fma(brook_opaque_f64(brook_sin_f64(chosen_202)), one, bitcast<f64>(u64(t_104.x) | (u64(t_104.y) << 32u)));
            chosen_26 = chosen_203;
        } else {
            let t_105 = max(min(brook_index_f64(fma(chosen_202, one, one)), params.table_last_x), 0);
            let t_106 = table[u32(t_105)];
            let chosen_204 = fma(chosen_202, chosen_202, -bitcast<f64>(u64(t_106.x) | (u64(t_106.y) << 32u)));
            chosen_26 = chosen_204;
        }
        let chosen_205 = chosen_26;
        chosen_27 = zero;
        if chosen_205 < 1.0lf {
            let t_107 = u32(max(min(brook_index_f64(chosen_205), params.table_last_x), 0));
            let t_108 = table[t_107];
            let chosen_206 = fma(brook_opaque_f64(brook_sin_f64(chosen_205)), one, bitcast<f64>(u64(t_108.x) | (u64(t_108.y) << 32u)));
            chosen_27 = chosen_206;
        } else {
            let t_109 = max(min(brook_index_f64(fma(chosen_205, one, one)), params.table_last_x), 0);
            let t_110 = table[u32(t_109)];
            let chosen_207 = fma(chosen_205, chosen_205, -bitcast<f64>(u64(t_110.x) | (u64(t_110.y) << 32u)));
            chosen_27 = chosen_207;
        }
        let chosen_208 = chosen_27;
        chosen_28 = zero;
        if chosen_208 < 1.0lf {
            let t_111 = u32(max(min(brook_index_f64(chosen_208), params.table_last_x), 0));
            let t_112 = table[t_111];
            let chosen_209 = fma(brook_opaque_f64(brook_sin_f64(chosen_208)), one, bitcast<f64>(u64(t_112.x) | (u64(t_112.y) << 32u)));
            chosen_28 = chosen_209;
        } else {
            let t_113 = max(min(brook_index_f64(fma(chosen_208, one, one)), params.table_last_x), 0);
            let t_114 = table[u32(t_113)];
            let chosen_210 = fma(chosen_208, chosen_208, -bitcast<f64>(u64(t_114.x) | (u64(t_114.y) << 32u)));
            chosen_28 = chosen_210;
        }
        let chosen_211 = chosen_28;
        chosen_29 = zero;
        if chosen_211 < 1.0lf {
            let t_115 = u32(max(min(brook_index_f64(chosen_211), params.table_last_x), 0));
            let t_116 = table[t_115];
            let chosen_212 = fma(brook_opaque_f64(brook_sin_f64(chosen_211)), one, bitcast<f64>(u64(t_116.x) | (u64(t_116.y) << 32u)));
            chosen_29 = chosen_212;
        } else {
            let t_117 = max(min(brook_index_f64(fma(chosen_211, one, one)), params.table_last_x), 0);
            let t_118 = table[u32(t_117)];
            let chosen_213 = fma(chosen_211, chosen_211, -bitcast<f64>(u64(t_118.x) | (u64(t_118.y) << 32u)));
            chosen_29 = chosen_213;
        }
        let chosen_214 = chosen_29;
        chosen_30 = zero;
        if chosen_214 < 1.0lf {
            let t_119 = u32(max(min(brook_index_f64(chosen_214), params.table_last_x), 0));
            let t_120 = table[t_119];
            let chosen_215 = fma(brook_opaque_f64(brook_sin_f64(chosen_214)), one, bitcast<f64>(u64(t_120.x) | (u64(t_120.y) << 32u)));
            chosen_30 = chosen_215;
        } else {
            let t_121 = max(min(brook_index_f64(fma(chosen_214, one, one)), params.table_last_x), 0);
            let t_122 = table[u32(t_121)];
            let chosen_216 = fma(chosen_214, chosen_214, -bitcast<f64>(u64(t_122.x) | (u64(t_122.y) << 32u)));
            chosen_30 = chosen_216;
        }
        let chosen_217 = chosen_30;
        chosen_31 = zero;
        if chosen_217 < 1.0lf {
            let t_123 = u32(max(min(brook_index_f64(chosen_217), params.table_last_x), 0));
            let t_124 = table[t_123];
            let chosen_218 = fma(brook_opaque_f64(brook_sin_f64(chosen_217)), one, bitcast<f64>(u64(t_124.x) | (u64(t_124.y) << 32u)));
            chosen_31 = chosen_218;
        } else {
            let t_125 = max(min(brook_index_f64(fma(chosen_217, one, one)), params.table_last_x), 0);
            let t_126 = table[u32(t_125)];
            let chosen_219 = fma(chosen_217, chosen_217, -bitcast<f64>(u64(t_126.x) | (u64(t_126.y) << 32u)));
            chosen_31 = chosen_219;
        }
        let chosen_220 = chosen_31;
        chosen_32 = zero;
        if chosen_220 < 1.0lf {
            let t_127 = u32(max(min(brook_index_f64(chosen_220), params.table_last_x), 0));
            let t_128 = table[t_127];
            let chosen_221 = fma(brook_opaque_f64(brook_sin_f64(chosen_220)), one, bitcast<f64>(u64(t_128.x) | (u64(t_128.y) << 32u)));
            chosen_32 = chosen_221;
        } else {
            let t_129 = max(min(brook_index_f64(fma(chosen_220, one, one)), params.table_last_x), 0);
            let t_130 = table[u32(t_129)];
            let chosen_222 = fma(chosen_220, chosen_220, -bitcast<f64>(u64(t_130.x) | (u64(t_130.y) << 32u)));
            chosen_32 = chosen_222;
        }
        let chosen_223 = chosen_32;
        chosen_33 = zero;
        if chosen_223 < 1.0lf {
            let t_131 = u32(max(min(brook_index_f64(chosen_223), params.table_last_x), 0));
            let t_132 = table[t_131];
            let chosen_224 = fma(brook_opaque_f64(brook_sin_f64(chosen_223)), one, bitcast<f64>(u64(t_132.x) | (u64(t_132.y) << 32u)));
            chosen_33 = chosen_224;
        } else {
            let t_133 = max(min(brook_index_f64(fma(chosen_223, one, one)), params.table_last_x), 0);
            let t_134 = table[u32(t_133)];
            let chosen_225 = fma(chosen_223, chosen_223, -bitcast<f64>(u64(t_134.x) | (u64(t_134.y) << 32u)));
            chosen_33 = chosen_225;
        }
        let chosen_226 = chosen_33;
        chosen_34 = zero;
        if chosen_226 < 1.0lf {
            let t_135 = u32(max(min(brook_index_f64(chosen_226), params.table_last_x), 0));
            let t_136 = table[t_135];
            let chosen_227 = fma(brook_opaque_f64(brook_sin_f64(chosen_226)), one, bitcast<f64>(u64(t_136.x) | (u64(t_136.y) << 32u)));
            chosen_34 = chosen_227;
        } else {
            let t_137 = max(min(brook_index_f64(fma(chosen_226, one, one)), params.table_last_x), 0);
            let t_138 = table[u32(t_137)];
            let chosen_228 = fma(chosen_226, chosen_226, -bitcast<f64>(u64(t_138.x) | (u64(t_138.y) << 32u)));
            chosen_34 = chosen_228;
        }
        let chosen_229 = chosen_34;
        chosen_35 = zero;
        if chosen_229 < 1.0lf {
            let t_139 = u32(max(min(brook_index_f64(chosen_229), params.table_last_x), 0));
            let t_140 = table[t_139];
            let chosen_230 = fma(brook_opaque_f64(brook_sin_f64(chosen_229)), one, bitcast<f64>(u64(t_140.x) | (u64(t_140.y) << 32u)));
            chosen_35 = chosen_230;
        } else {
            let t_141 = max(min(brook_index_f64(fma(chosen_229, one, one)), params.table_last_x), 0);
            let t_142 = table[u32(t_141)];
            let chosen_231 = fma(chosen_229, chosen_229, -bitcast<f64>(u64(t_142.x) | (u64(t_142.y) << 32u)));
            chosen_35 = chosen_231;
        }
        let chosen_232 = chosen_35;
        chosen_36 = zero;
        if chosen_232 < 1.0lf {
            let t_143 = u32(max(min(brook_index_f64(chosen_232), params.table_last_x), 0));
            let t_144 = table[t_143];
            let chosen_233 = fma(brook_opaque_f64(brook_sin_f64(chosen_232)), one, bitcast<f64>(u64(t_144.x) | (u64(t_144.y) << 32u)));
            chosen_36 = chosen_233;
        } else {
            let t_145 = max(min(brook_index_f64(fma(chosen_232, one, one)), params.table_last_x), 0);
            let t_146 = table[u32(t_145)];
            let chosen_234 = fma(chosen_232, chosen_232, -bitcast<f64>(u64(t_146.x) | (u64(t_146.y) << 32u)));
            chosen_36 = chosen_234;
        }
        let chosen_235 = chosen_36;
        chosen_37 = zero;
        if chosen_235 < 1.0lf {
            let t_147 = u32(max(min(brook_index_f64(chosen_235), params.table_last_x), 0));
            let t_148 = table[t_147];
            let chosen_236 = fma(brook_opaque_f64(brook_sin_f64(chosen_235)), one, bitcast<f64>(u64(t_148.x) | (u64(t_148.y) << 32u)));
            chosen_37 = chosen_236;
        } else {
            let t_149 = max(min(brook_index_f64(fma(chosen_235, one, one)), params.table_last_x), 0);
            let t_150 = table[u32(t_149)];
            let chosen_237 = fma(chosen_235, chosen_235, -bitcast<f64>(u64(t_150.x) | (u64(t_150.y) << 32u)));
            chosen_37 = chosen_237;
        }
        let chosen_238 = chosen_37;
        chosen_38 = zero;
        if chosen_238 < 1.0lf {
            let t_151 = u32(max(min(brook_index_f64(chosen_238), params.table_last_x), 0));
            let t_152 = table[t_151];
            let chosen_239 = fma(brook_opaque_f64(brook_sin_f64(chosen_238)), one, bitcast<f64>(u64(t_152.x) | (u64(t_152.y) << 32u)));
            chosen_38 = chosen_239;
        } else {
            let t_153 = max(min(brook_index_f64(fma(chosen_238, one, one)), params.table_last_x), 0);
            let t_154 = table[u32(t_153)];
            let chosen_240 = fma(chosen_238, chosen_238, -bitcast<f64>(u64(t_154.x) | (u64(t_154.y) << 32u)));
            chosen_38 = chosen_240;
        }
        let chosen_241 = chosen_38;
        chosen_39 = zero;
        if chosen_241 < 1.0lf {
            let t_155 = u32(max(min(brook_index_f64(chosen_241), params.table_last_x), 0));
            let t_156 = table[t_155];
            let chosen_242 = fma(brook_opaque_f64(brook_sin_f64(chosen_241)), one, bitcast<f64>(u64(t_156.x) | (u64(t_156.y) << 32u)));
            chosen_39 = chosen_242;
        } else {
            let t_157 = max(min(brook_index_f64(fma(chosen_241, one, one)), params.table_last_x), 0);
            let t_158 = table[u32(t_157)];
            let chosen_243 = fma(chosen_241, chosen_241, -bitcast<f64>(u64(t_158.x) | (u64(t_158.y) << 32u)));
            chosen_39 = chosen_243;
        }
        let chosen_244 = chosen_39;
        chosen_40 = zero;
        if chosen_244 < 1.0lf {
            let t_159 = u32(max(min(brook_index_f64(chosen_244), params.table_last_x), 0));
            let t_160 = table[t_159];
            let chosen_245 = fma(brook_opaque_f64(brook_sin_f64(chosen_244)), one, bitcast<f64>(u64(t_160.x) | (u64(t_160.y) << 32u)));
            chosen_40 = chosen_245;
        } else {
            let t_161 = max(min(brook_index_f64(fma(chosen_244, one, one)), params.table_last_x), 0);
            let t_162 = table[u32(t_161)];
            let chosen_246 = fma(chosen_244, chosen_244, -bitcast<f64>(u64(t_162.x) | (u64(t_162.y) << 32u)));
            chosen_40 = chosen_246;
        }
        let chosen_247 = chosen_40;
        chosen_41 = zero;
        if chosen_247 < 1.0lf {
            let t_163 = u32(max(min(brook_index_f64(chosen_247), params.table_last_x), 0));
            let t_164 = table[t_163];
            let chosen_248 = fma(brook_opaque_f64(brook_sin_f64(chosen_247)), one, bitcast<f64>(u64(t_164.x) | (u64(t_164.y) << 32u)));
            chosen_41 = chosen_248;
        } else {
            let t_165 = max(min(brook_index_f64(fma(chosen_247, one, one)), params.table_last_x), 0);
            let t_166 = table[u32(t_165)];
            let chosen_249 = fma(chosen_247, chosen_247, -bitcast<f64>(u64(t_166.x) | (u64(t_166.y) << 32u)));
            chosen_41 = chosen_249;
        }
        let chosen_250 = chosen_41;
        chosen_42 = zero;
        if chosen_250 < 1.0lf {
            let t_167 = u32(max(min(brook_index_f64(chosen_250), params.table_last_x), 0));
            let t_168 = table[t_167];
            let chosen_251 = fma(brook_opaque_f64(brook_sin_f64(chosen_250)), one, bitcast<f64>(u64(t_168.x) | (u64(t_168.y) << 32u)));
            chosen_42 = chosen_251;
        } else {
            let t_169 = max(min(brook_index_f64(fma(chosen_250, one, one)), params.table_last_x), 0);
            let t_170 = table[u32(t_169)];
            let chosen_252 = fma(chosen_250, chosen_250, -bitcast<f64>(u64(t_170.x) | (u64(t_170.y) << 32u)));
            chosen_42 = chosen_252;
        }
        let chosen_253 = chosen_42;
        chosen_43 = zero;
        if chosen_253 < 1.0lf {
            let t_171 = u32(max(min(brook_index_f64(chosen_253), params.table_last_x), 0));
            let t_172 = table[t_171];
            let chosen_254 = fma(brook_opaque_f64(brook_sin_f64(chosen_253)), one, bitcast<f64>(u64(t_172.x) | (u64(t_172.y) << 32u)));
            chosen_43 = chosen_254;
        } else {
            let t_173 = max(min(brook_index_f64(fma(chosen_253, one, one)), params.table_last_x), 0);
            let t_174 = table[u32(t_173)];
            let chosen_255 = fma(chosen_253, chosen_253, -bitcast<f64>(u64(t_174.x) | (u64(t_174.y) << 32u)));
            chosen_43 = chosen_255;
        }
        let chosen_256 = chosen_43;
        chosen_44 = zero;
        if chosen_256 < 1.0lf {
            let t_175 = u32(max(min(brook_index_f64(chosen_256), params.table_last_x), 0));
            let t_176 = table[t_175];
            let chosen_257 = fma(brook_opaque_f64(brook_sin_f64(chosen_256)), one, bitcast<f64>(u64(t_176.x) | (u64(t_176.y) << 32u)));
            chosen_44 = chosen_257;
        } else {
            let t_177 = max(min(brook_index_f64(fma(chosen_256, one, one)), params.table_last_x), 0);
            let t_178 = table[u32(t_177)];
            let chosen_258 = fma(chosen_256, chosen_256, -bitcast<f64>(u64(t_178.x) | (u64(t_178.y) << 32u)));
            chosen_44 = chosen_258;
        }
        let chosen_259 = chosen_44;
        chosen_45 = zero;
        if chosen_259 < 1.0lf {
            let t_179 = u32(max(min(brook_index_f64(chosen_259), params.table_last_x), 0));
            let t_180 = table[t_179];
            let chosen_260 = fma(brook_opaque_f64(brook_sin_f64(chosen_259)), one, bitcast<f64>(u64(t_180.x) | (u64(t_180.y) << 32u)));
            chosen_45 = chosen_260;
        } else {
            let t_181 = max(min(brook_index_f64(fma(chosen_259, one, one)), params.table_last_x), 0);
            let t_182 = table[u32(t_181)];
            let chosen_261 = fma(chosen_259, chosen_259, -bitcast<f64>(u64(t_182.x) | (u64(t_182.y) << 32u)));
            chosen_45 = chosen_261;
        }
        let chosen_262 = chosen_45;
        chosen_46 = zero;
        if chosen_262 < 1.0lf {
            let t_183 = u32(max(min(brook_index_f64(chosen_262), params.table_last_x), 0));
            let t_184 = table[t_183];
            let chosen_263 = fma(brook_opaque_f64(brook_sin_f64(chosen_262)), one, bitcast<f64>(u64(t_184.x) | (u64(t_184.y) << 32u)));
            chosen_46 = chosen_263;
        } else {
            let t_185 = max(min(brook_index_f64(fma(chosen_262, one, one)), params.table_last_x), 0);
            let t_186 = table[u32(t_185)];
            let chosen_264 = fma(chosen_262, chosen_262, -bitcast<f64>(u64(t_186.x) | (u64(t_186.y) << 32u)));
            chosen_46 = chosen_264;
        }
        let chosen_265 = chosen_46;
        chosen_47 = zero;
        if chosen_265 < 1.0lf {
            let t_187 = u32(max(min(brook_index_f64(chosen_265), params.table_last_x), 0));
            let t_188 = table[t_187];
            let chosen_266 = fma(brook_opaque_f64(brook_sin_f64(chosen_265)), one, bitcast<f64>(u64(t_188.x) | (u64(t_188.y) << 32u)));
            chosen_47 = chosen_266;
        } else {
            let t_189 = max(min(brook_index_f64(fma(chosen_265, one, one)), params.table_last_x), 0);
            let t_190 = table[u32(t_189)];
            let chosen_267 = fma(chosen_265, chosen_265, -bitcast<f64>(u64(t_190.x) | (u64(t_190.y) << 32u)));
            chosen_47 = chosen_267;
        }
        let chosen_268 = chosen_47;
        chosen_48 = zero;
        if chosen_268 < 1.0lf {
            let t_191 = u32(max(min(brook_index_f64(chosen_268), params.table_last_x), 0));
            let t_192 = table[t_191];
            let chosen_269 = fma(brook_opaque_f64(brook_sin_f64(chosen_268)), one, bitcast<f64>(u64(t_192.x) | (u64(t_192.y) << 32u)));
            chosen_48 = chosen_269;
        } else {
            let t_193 = max(min(brook_index_f64(fma(chosen_268, one, one)), params.table_last_x), 0);
            let t_194 = table[u32(t_193)];
            let chosen_270 = fma(chosen_268, chosen_268, -bitcast<f64>(u64(t_194.x) | (u64(t_194.y) << 32u)));
            chosen_48 = chosen_270;
        }
        let chosen_271 = chosen_48;
        chosen_49 = zero;
        if chosen_271 < 1.0lf {
            let t_195 = u32(max(min(brook_index_f64(chosen_271), params.table_last_x), 0));
            let t_196 = table[t_195];
            let chosen_272 = fma(brook_opaque_f64(brook_sin_f64(chosen_271)), one, bitcast<f64>(u64(t_196.x) | (u64(t_196.y) << 32u)));
            chosen_49 = chosen_272;
        } else {
            let t_197 = max(min(brook_index_f64(fma(chosen_271, one, one)), params.table_last_x), 0);
            let t_198 = table[u32(t_197)];
            let chosen_273 = fma(chosen_271, chosen_271, -bitcast<f64>(u64(t_198.x) | (u64(t_198.y) << 32u)));
            chosen_49 = chosen_273;
        }
        let chosen_274 = chosen_49;
        chosen_50 = zero;
        if chosen_274 < 1.0lf {
            let t_199 = u32(max(min(brook_index_f64(chosen_274), params.table_last_x), 0));
            let t_200 = table[t_199];
            let chosen_275 = fma(brook_opaque_f64(brook_sin_f64(chosen_274)), one, bitcast<f64>(u64(t_200.x) | (u64(t_200.y) << 32u)));
            chosen_50 = chosen_275;
        } else {
            let t_201 = max(min(brook_index_f64(fma(chosen_274, one, one)), params.table_last_x), 0);
            let t_202 = table[u32(t_201)];
            let chosen_276 = fma(chosen_274, chosen_274, -bitcast<f64>(u64(t_202.x) | (u64(t_202.y) << 32u)));
            chosen_50 = chosen_276;
        }
        let chosen_277 = chosen_50;
        chosen_51 = zero;
        if chosen_277 < 1.0lf {
            let t_203 = u32(max(min(brook_index_f64(chosen_277), params.table_last_x), 0));
            let t_204 = table[t_203];
            let chosen_278 = fma(brook_opaque_f64(brook_sin_f64(chosen_277)), one, bitcast<f64>(u64(t_204.x) | (u64(t_204.y) << 32u)));
            chosen_51 = chosen_278;
        } else {
            let t_205 = max(min(brook_index_f64(fma(chosen_277, one, one)), params.table_last_x), 0);
            let t_206 = table[u32(t_205)];
            let chosen_279 = fma(chosen_277, chosen_277, -bitcast<f64>(u64(t_206.x) | (u64(t_206.y) << 32u)));
            chosen_51 = chosen_279;
        }
        let chosen_280 = chosen_51;
        chosen_52 = zero;
        if chosen_280 < 1.0lf {
            let t_207 = u32(max(min(brook_index_f64(chosen_280), params.table_last_x), 0));
            let t_208 = table[t_207];
            let chosen_281 = fma(brook_opaque_f64(brook_sin_f64(chosen_280)), one, bitcast<f64>(u64(t_208.x) | (u64(t_208.y) << 32u)));
            chosen_52 = chosen_281;
        } else {
            let t_209 = max(min(brook_index_f64(fma(chosen_280, one, one)), params.table_last_x), 0);
            let t_210 = table[u32(t_209)];
            let chosen_282 = fma(chosen_280, chosen_280, -bitcast<f64>(u64(t_210.x) | (u64(t_210.y) << 32u)));
            chosen_52 = chosen_282;
        }
        let chosen_283 = chosen_52;
        chosen_53 = zero;
        if chosen_283 < 1.0lf {
            let t_211 = u32(max(min(brook_index_f64(chosen_283), params.table_last_x), 0));
            let t_212 = table[t_211];
            let chosen_284 = fma(brook_opaque_f64(brook_sin_f64(chosen_283)), one, bitcast<f64>(u64(t_212.x) | (u64(t_212.y) << 32u)));
            chosen_53 = chosen_284;
        } else {
            let t_213 = max(min(brook_index_f64(fma(chosen_283, one, one)), params.table_last_x), 0);
            let t_214 = table[u32(t_213)];
            let chosen_285 = fma(chosen_283, chosen_283, -bitcast<f64>(u64(t_214.x) | (u64(t_214.y) << 32u)));
            chosen_53 = chosen_285;
        }
        let chosen_286 = chosen_53;
        chosen_54 = zero;
        if chosen_286 < 1.0lf {
            let t_215 = u32(max(min(brook_index_f64(chosen_286), params.table_last_x), 0));
            let t_216 = table[t_215];
            let chosen_287 = fma(brook_opaque_f64(brook_sin_f64(chosen_286)), one, bitcast<f64>(u64(t_216.x) | (u64(t_216.y) << 32u)));
            chosen_54 = chosen_287;
        } else {
            let t_217 = max(min(brook_index_f64(fma(chosen_286, one, one)), params.table_last_x), 0);
            let t_218 = table[u32(t_217)];
            let chosen_288 = fma(chosen_286, chosen_286, -bitcast<f64>(u64(t_218.x) | (u64(t_218.y) << 32u)));
            chosen_54 = chosen_288;
        }
        let chosen_289 = chosen_54;
        chosen_55 = zero;
        if chosen_289 < 1.0lf {
            let t_219 = u32(max(min(brook_index_f64(chosen_289), params.table_last_x), 0));
            let t_220 = table[t_219];
            let chosen_290 = fma(brook_opaque_f64(brook_sin_f64(chosen_289)), one, bitcast<f64>(u64(t_220.x) | (u64(t_220.y) << 32u)));
            chosen_55 = chosen_290;
        } else {
            let t_221 = max(min(brook_index_f64(fma(chosen_289, one, one)), params.table_last_x), 0);
            let t_222 = table[u32(t_221)];
            let chosen_291 = fma(chosen_289, chosen_289, -bitcast<f64>(u64(t_222.x) | (u64(t_222.y) << 32u)));
            chosen_55 = chosen_291;
        }
        let chosen_292 = chosen_55;
        chosen_56 = zero;
        if chosen_292 < 1.0lf {
            let t_223 = u32(max(min(brook_index_f64(chosen_292), params.table_last_x), 0));
            let t_224 = table[t_223];
            let chosen_293 = fma(brook_opaque_f64(brook_sin_f64(chosen_292)), one, bitcast<f64>(u64(t_224.x) | (u64(t_224.y) << 32u)));
            chosen_56 = chosen_293;
        } else {
            let t_225 = max(min(brook_index_f64(fma(chosen_292, one, one)), params.table_last_x), 0);
            let t_226 = table[u32(t_225)];
            let chosen_294 = fma(chosen_292, chosen_292, -bitcast<f64>(u64(t_226.x) | (u64(t_226.y) << 32u)));
            chosen_56 = chosen_294;
        }
        let chosen_295 = chosen_56;
        chosen_57 = zero;
        if chosen_295 < 1.0lf {
            let t_227 = u32(max(min(brook_index_f64(chosen_295), params.table_last_x), 0));
            let t_228 = table[t_227];
            let chosen_296 = fma(brook_opaque_f64(brook_sin_f64(chosen_295)), one, bitcast<f64>(u64(t_228.x) | (u64(t_228.y) << 32u)));
            chosen_57 = chosen_296;
        } else {
            let t_229 = max(min(brook_index_f64(fma(chosen_295, one, one)), params.table_last_x), 0);
            let t_230 = table[u32(t_229)];
            let chosen_297 = fma(chosen_295, chosen_295, -bitcast<f64>(u64(t_230.x) | (u64(t_230.y) << 32u)));
            chosen_57 = chosen_297;
        }
        let chosen_298 = chosen_57;
        chosen_58 = zero;
        if chosen_298 < 1.0lf {
            let t_231 = u32(max(min(brook_index_f64(chosen_298), params.table_last_x), 0));
            let t_232 = table[t_231];
            let chosen_299 = fma(brook_opaque_f64(brook_sin_f64(chosen_298)), one, bitcast<f64>(u64(t_232.x) | (u64(t_232.y) << 32u)));
            chosen_58 = chosen_299;
        } else {
            let t_233 = max(min(brook_index_f64(fma(chosen_298, one, one)), params.table_last_x), 0);
            let t_234 = table[u32(t_233)];
            let chosen_300 = fma(chosen_298, chosen_298, -bitcast<f64>(u64(t_234.x) | (u64(t_234.y) << 32u)));
            chosen_58 = chosen_300;
        }
        let chosen_301 = chosen_58;
        chosen_59 = zero;
        if chosen_301 < 1.0lf {
            let t_235 = u32(max(min(brook_index_f64(chosen_301), params.table_last_x), 0));
            let t_236 = table[t_235];
            let chosen_302 = fma(brook_opaque_f64(brook_sin_f64(chosen_301)), one, bitcast<f64>(u64(t_236.x) | (u64(t_236.y) << 32u)));
            chosen_59 = chosen_302;
        } else {
            let t_237 = max(min(brook_index_f64(fma(chosen_301, one, one)), params.table_last_x), 0);
            let t_238 = table[u32(t_237)];
            let chosen_303 = fma(chosen_301, chosen_301, -bitcast<f64>(u64(t_238.x) | (u64(t_238.y) << 32u)));
            chosen_59 = chosen_303;
        }
        let chosen_304 = chosen_59;
        chosen_60 = zero;
        if chosen_304 < 1.0lf {
            let t_239 = u32(max(min(brook_index_f64(chosen_304), params.table_last_x), 0));
            let t_240 = table[t_239];
            let chosen_305 = fma(brook_opaque_f64(brook_sin_f64(chosen_304)), one, bitcast<f64>(u64(t_240.x) | (u64(t_240.y) << 32u)));
            chosen_60 = chosen_305;
        } else {
            let t_241 = max(min(brook_index_f64(fma(chosen_304, one, one)), params.table_last_x), 0);
            let t_242 = table[u32(t_241)];
            let chosen_306 = fma(chosen_304, chosen_304, -bitcast<f64>(u64(t_242.x) | (u64(t_242.y) << 32u)));
            chosen_60 = chosen_306;
        }
        let chosen_307 = chosen_60;
        chosen_61 = zero;
        if chosen_307 < 1.0lf {
            let t_243 = u32(max(min(brook_index_f64(chosen_307), params.table_last_x), 0));
            let t_244 = table[t_243];
            let chosen_308 = fma(brook_opaque_f64(brook_sin_f64(chosen_307)), one, bitcast<f64>(u64(t_244.x) | (u64(t_244.y) << 32u)));
            chosen_61 = chosen_308;
        } else {
            let t_245 = max(min(brook_index_f64(fma(chosen_307, one, one)), params.table_last_x), 0);
            let t_246 = table[u32(t_245)];
            let chosen_309 = fma(chosen_307, chosen_307, -bitcast<f64>(u64(t_246.x) | (u64(t_246.y) << 32u)));
            chosen_61 = chosen_309;
        }
        let chosen_310 = chosen_61;
        chosen_62 = zero;
        if chosen_310 < 1.0lf {
            let t_247 = u32(max(min(brook_index_f64(chosen_310), params.table_last_x), 0));
            let t_248 = table[t_247];
            let chosen_311 = fma(brook_opaque_f64(brook_sin_f64(chosen_310)), one, bitcast<f64>(u64(t_248.x) | (u64(t_248.y) << 32u)));
            chosen_62 = chosen_311;
        } else {
            let t_249 = max(min(brook_index_f64(fma(chosen_310, one, one)), params.table_last_x), 0);
            let t_250 = table[u32(t_249)];
            let chosen_312 = fma(chosen_310, chosen_310, -bitcast<f64>(u64(t_250.x) | (u64(t_250.y) << 32u)));
            chosen_62 = chosen_312;
        }
        let chosen_313 = chosen_62;
        chosen_63 = zero;
        if chosen_313 < 1.0lf {
            let t_251 = u32(max(min(brook_index_f64(chosen_313), params.table_last_x), 0));
            let t_252 = table[t_251];
            let chosen_314 = fma(brook_opaque_f64(brook_sin_f64(chosen_313)), one, bitcast<f64>(u64(t_252.x) | (u64(t_252.y) << 32u)));
            chosen_63 = chosen_314;
        } else {
            let t_253 = max(min(brook_index_f64(fma(chosen_313, one, one)), params.table_last_x), 0);
            let t_254 = table[u32(t_253)];
            let chosen_315 = fma(chosen_313, chosen_313, -bitcast<f64>(u64(t_254.x) | (u64(t_254.y) << 32u)));
            chosen_63 = chosen_315;
        }
        let chosen_316 = chosen_63;
        chosen_64 = zero;
        if chosen_316 < 1.0lf {
            let t_255 = u32(max(min(brook_index_f64(chosen_316), params.table_last_x), 0));
            let t_256 = table[t_255];
            let chosen_317 = fma(brook_opaque_f64(brook_sin_f64(chosen_316)), one, bitcast<f64>(u64(t_256.x) | (u64(t_256.y) << 32u)));
            chosen_64 = chosen_317;
        } else {
            let t_257 = max(min(brook_index_f64(fma(chosen_316, one, one)), params.table_last_x), 0);
            let t_258 = table[u32(t_257)];
            let chosen_318 = fma(chosen_316, chosen_316, -bitcast<f64>(u64(t_258.x) | (u64(t_258.y) << 32u)));
            chosen_64 = chosen_318;
        }
        r_2 = chosen_64;
        i = 0;
        loop {
            let i_2 = i;
            let r_3 = r_2;
            if !((i_2 < params.n) & (0.0lf < brook_opaque_f64(r_3))) {
                break;
            }
            chosen_65 = zero;
            if r_3 < 1.0lf {
                let t_259 = table[u32(max(min(brook_index_f64(r_3), params.table_last_x), 0))];
                let chosen_319 = fma(brook_opaque_f64(brook_sin_f64(r_3)), one, bitcast<f64>(u64(t_259.x) | (u64(t_259.y) << 32u)));
                chosen_65 = chosen_319;
            } else {
                let t_260 = max(min(brook_index_f64(fma(r_3, one, one)), params.table_last_x), 0);
                let t_261 = table[u32(t_260)];
                let chosen_320 = fma(r_3, r_3, -bitcast<f64>(u64(t_261.x) | (u64(t_261.y) << 32u)));
                chosen_65 = chosen_320;
            }
            let chosen_321 = chosen_65;
            chosen_66 = zero;
            if chosen_321 < 1.0lf {
                let t_262 = u32(max(min(brook_index_f64(chosen_321), params.table_last_x), 0));
                let t_263 = table[t_262];
                let chosen_322 = fma(brook_opaque_f64(brook_sin_f64(chosen_321)), one, bitcast<f64>(u64(t_263.x) | (u64(t_263.y) << 32u)));
                chosen_66 = chosen_322;
            } else {
                let t_264 = max(min(brook_index_f64(fma(chosen_321, one, one)), params.table_last_x), 0);
                let t_265 = table[u32(t_264)];
                let chosen_323 = fma(chosen_321, chosen_321, -bitcast<f64>(u64(t_265.x) | (u64(t_265.y) << 32u)));
                chosen_66 = chosen_323;
            }
            let chosen_324 = chosen_66;
            chosen_67 = zero;
            if chosen_324 < 1.0lf {
                let t_266 = u32(max(min(brook_index_f64(chosen_324), params.table_last_x), 0));
                let t_267 = table[t_266];
                let chosen_325 = fma(brook_opaque_f64(brook_sin_f64(chosen_324)), one, bitcast<f64>(u64(t_267.x) | (u64(t_267.y) << 32u)));
                chosen_67 = chosen_325;
            } else {
                let t_268 = max(min(brook_index_f64(fma(chosen_324, one, one)), params.table_last_x), 0);
                let t_269 = table[u32(t_268)];
                let chosen_326 = fma(chosen_324, chosen_324, -bitcast<f64>(u64(t_269.x) | (u64(t_269.y) << 32u)));
                chosen_67 = chosen_326;
            }
            let chosen_327 = chosen_67;
            chosen_68 = zero;
            if chosen_327 < 1.0lf {
                let t_270 = u32(max(min(brook_index_f64(chosen_327), params.table_last_x), 0));
                let t_271 = table[t_270];
                let chosen_328 = fma(brook_opaque_f64(brook_sin_f64(chosen_327)), one, bitcast<f64>(u64(t_271.x) | (u64(t_271.y) << 32u)));
                chosen_68 = chosen_328;
            } else {
                let t_272 = max(min(brook_index_f64(fma(chosen_327, one, one)), params.table_last_x), 0);
                let t_273 = table[u32(t_272)];
                let chosen_329 = fma(chosen_327, chosen_327, -bitcast<f64>(u64(t_273.x) | (u64(t_273.y) << 32u)));
                chosen_68 = chosen_329;
            }
            let chosen_330 = chosen_68;
            chosen_69 = zero;
            if chosen_330 < 1.0lf {
                let t_274 = u32(max(min(brook_index_f64(chosen_330), params.table_last_x), 0));
                let t_275 = table[t_274];
                let chosen_331 = fma(brook_opaque_f64(brook_sin_f64(chosen_330)), one, bitcast<f64>(u64(t_275.x) | (u64(t_275.y) << 32u)));
                chosen_69 = chosen_331;
            } else {
                let t_276 = max(min(brook_index_f64(fma(chosen_330, one, one)), params.table_last_x), 0);
                let t_277 = table[u32(t_276)];
                let chosen_332 = fma(chosen_330, chosen_330, -bitcast<f64>(u64(t_277.x) | (u64(t_277.y) << 32u)));
                chosen_69 = chosen_332;
            }
            let chosen_333 = chosen_69;
            chosen_70 = zero;
            if chosen_333 < 1.0lf {
                let t_278 = u32(max(min(brook_index_f64(chosen_333), params.table_last_x), 0));
                let t_279 = table[t_278];
                let chosen_334 = fma(brook_opaque_f64(brook_sin_f64(chosen_333)), one, bitcast<f64>(u64(t_279.x) | (u64(t_279.y) << 32u)));
                chosen_70 = chosen_334;
            } else {
                let t_280 = max(min(brook_index_f64(fma(chosen_333, one, one)), params.table_last_x), 0);
                let t_281 = table[u32(t_280)];
                let chosen_335 = fma(chosen_333, chosen_333, -bitcast<f64>(u64(t_281.x) | (u64(t_281.y) << 32u)));
                chosen_70 = chosen_335;
            }
            let chosen_336 = chosen_70;
            chosen_71 = zero;
            if chosen_336 < 1.0lf {
                let t_282 = u32(max(min(brook_index_f64(chosen_336), params.table_last_x), 0));
                let t_283 = table[t_282];
                let chosen_337 = fma(brook_opaque_f64(brook_sin_f64(chosen_336)), one, bitcast<f64>(u64(t_283.x) | (u64(t_283.y) << 32u)));
                chosen_71 = chosen_337;
            } else {
                let t_284 = max(min(brook_index_f64(fma(chosen_336, one, one)), params.table_last_x), 0);
                let t_285 = table[u32(t_284)];
                let chosen_338 = fma(chosen_336, chosen_336, -bitcast<f64>(u64(t_285.x) | (u64(t_285.y) << 32u)));
                chosen_71 = chosen_338;
            }
            let chosen_339 = chosen_71;
            chosen_72 = zero;
            if chosen_339 < 1.0lf {
                let t_286 = u32(max(min(brook_index_f64(chosen_339), params.table_last_x), 0));
                let t_287 = table[t_286];
                let chosen_340 = fma(brook_opaque_f64(brook_sin_f64(chosen_339)), one, bitcast<f64>(u64(t_287.x) | (u64(t_287.y) << 32u)));
                chosen_72 = chosen_340;
            } else {
                let t_288 = max(min(brook_index_f64(fma(chosen_339, one, one)), params.table_last_x), 0);
                let t_289 = table[u32(t_288)];
                let chosen_341 = fma(chosen_339, chosen_339, -bitcast<f64>(u64(t_289.x) | (u64(t_289.y) << 32u)));
                chosen_72 = chosen_341;
            }
            let chosen_342 = chosen_72;
            chosen_73 = zero;
            if chosen_342 < 1.0lf {
                let t_290 = u32(max(min(brook_index_f64(chosen_342), params.table_last_x), 0));
                let t_291 = table[t_290];
                let chosen_343 = fma(brook_opaque_f64(brook_sin_f64(chosen_342)), one, bitcast<f64>(u64(t_291.x) | (u64(t_291.y) << 32u)));
                chosen_73 = chosen_343;
            } else {
                let t_292 = max(min(brook_index_f64(fma(chosen_342, one, one)), params.table_last_x), 0);
                let t_293 = table[u32(t_292)];
                let chosen_344 = fma(chosen_342, chosen_342, -bitcast<f64>(u64(t_293.x) | (u64(t_293.y) << 32u)));
                chosen_73 = chosen_344;
            }
            let chosen_345 = chosen_73;
            chosen_74 = zero;
            if chosen_345 < 1.0lf {
                let t_294 = u32(max(min(brook_index_f64(chosen_345), params.table_last_x), 0));
                let t_295 = table[t_294];
                let chosen_346 = fma(brook_opaque_f64(brook_sin_f64(chosen_345)), one, bitcast<f64>(u64(t_295.x) | (u64(t_295.y) << 32u)));
                chosen_74 = chosen_346;
            } else {
                let t_296 = max(min(brook_index_f64(fma(chosen_345, one, one)), params.table_last_x), 0);
                let t_297 = table[u32(t_296)];
                let chosen_347 = fma(chosen_345, chosen_345, -bitcast<f64>(u64(t_297.x) | (u64(t_297.y) << 32u)));
                chosen_74 = chosen_347;
            }
            let chosen_348 = chosen_74;
            chosen_75 = zero;
            if chosen_348 < 1.0lf {
                let t_298 = u32(max(min(brook_index_f64(chosen_348), params.table_last_x), 0));
                let t_299 = table[t_298];
                let chosen_349 = fma(brook_opaque_f64(brook_sin_f64(chosen_348)), one, bitcast<f64>(u64(t_299.x) | (u64(t_299.y) << 32u)));
                chosen_75 = chosen_349;
            } else {
                let t_300 = max(min(brook_index_f64(fma(chosen_348, one, one)), params.table_last_x), 0);
                let t_301 = table[u32(t_300)];
                let chosen_350 = fma(chosen_348, chosen_348, -bitcast<f64>(u64(t_301.x) | (u64(t_301.y) << 32u)));
                chosen_75 = chosen_350;
            }
            let chosen_351 = chosen_75;
            chosen_76 = zero;
            if chosen_351 < 1.0lf {
                let t_302 = u32(max(min(brook_index_f64(chosen_351), params.table_last_x), 0));
                let t_303 = table[t_302];
                let chosen_352 = fma(brook_opaque_f64(brook_sin_f64(chosen_351)), one, bitcast<f64>(u64(t_303.x) | (u64(t_303.y) << 32u)));
                chosen_76 = chosen_352;
            } else {
                let t_304 = max(min(brook_index_f64(fma(chosen_351, one, one)), params.table_last_x), 0);
                let t_305 = table[u32(t_304)];
                let chosen_353 = fma(chosen_351, chosen_351, -bitcast<f64>(u64(t_305.x) | (u64(t_305.y) << 32u)));
                chosen_76 = chosen_353;
            }
            let chosen_354 = chosen_76;
            chosen_77 = zero;
            if chosen_354 < 1.0lf {
                let t_306 = u32(max(min(brook_index_f64(chosen_354), params.table_last_x), 0));
                let t_307 = table[t_306];
                let chosen_355 = fma(brook_opaque_f64(brook_sin_f64(chosen_354)), one, bitcast<f64>(u64(t_307.x) | (u64(t_307.y) << 32u)));
                chosen_77 = chosen_355;
            } else {
                let t_308 = max(min(brook_index_f64(fma(chosen_354, one, one)), params.table_last_x), 0);
                let t_309 = table[u32(t_308)];
                let chosen_356 = fma(chosen_354, chosen_354, -bitcast<f64>(u64(t_309.x) | (u64(t_309.y) << 32u)));
                chosen_77 = chosen_356;
            }
            let chosen_357 = chosen_77;
            chosen_78 = zero;
            if chosen_357 < 1.0lf {
                let t_310 = u32(max(min(brook_index_f64(chosen_357), params.table_last_x), 0));
                let t_311 = table[t_310];
                let chosen_358 = fma(brook_opaque_f64(brook_sin_f64(chosen_357)), one, bitcast<f64>(u64(t_311.x) | (u64(t_311.y) << 32u)));
                chosen_78 = chosen_358;
            } else {
                let t_312 = max(min(brook_index_f64(fma(chosen_357, one, one)), params.table_last_x), 0);
                let t_313 = table[u32(t_312)];
                let chosen_359 = fma(chosen_357, chosen_357, -bitcast<f64>(u64(t_313.x) | (u64(t_313.y) << 32u)));
                chosen_78 = chosen_359;
            }
            let chosen_360 = chosen_78;
            chosen_79 = zero;
            if chosen_360 < 1.0lf {
                let t_314 = u32(max(min(brook_index_f64(chosen_360), params.table_last_x), 0));
                let t_315 = table[t_314];
                let chosen_361 = fma(brook_opaque_f64(brook_sin_f64(chosen_360)), one, bitcast<f64>(u64(t_315.x) | (u64(t_315.y) << 32u)));
                chosen_79 = chosen_361;
            } else {
                let t_316 = max(min(brook_index_f64(fma(chosen_360, one, one)), params.table_last_x), 0);
                let t_317 = table[u32(t_316)];
                let chosen_362 = fma(chosen_360, chosen_360, -bitcast<f64>(u64(t_317.x) | (u64(t_317.y) << 32u)));
                chosen_79 = chosen_362;
            }
            let chosen_363 = chosen_79;
            chosen_80 = zero;
            if chosen_363 < 1.0lf {
                let t_318 = u32(max(min(brook_index_f64(chosen_363), params.table_last_x), 0));
                let t_319 = table[t_318];
                let chosen_364 = fma(brook_opaque_f64(brook_sin_f64(chosen_363)), one, bitcast<f64>(u64(t_319.x) | (u64(t_319.y) << 32u)));
                chosen_80 = chosen_364;
            } else {
                let t_320 = max(min(brook_index_f64(fma(chosen_363, one, one)), params.table_last_x), 0);
                let t_321 = table[u32(t_320)];
                let chosen_365 = fma(chosen_363, chosen_363, -bitcast<f64>(u64(t_321.x) | (u64(t_321.y) << 32u)));
                chosen_80 = chosen_365;
            }
            let chosen_366 = chosen_80;
            chosen_81 = zero;
            if chosen_366 < 1.0lf {
                let t_322 = u32(max(min(brook_index_f64(chosen_366), params.table_last_x), 0));
                let t_323 = table[t_322];
                let chosen_367 = fma(brook_opaque_f64(brook_sin_f64(chosen_366)), one, bitcast<f64>(u64(t_323.x) | (u64(t_323.y) << 32u)));
                chosen_81 = chosen_367;
            } else {
                let t_324 = max(min(brook_index_f64(fma(chosen_366, one, one)), params.table_last_x), 0);
                let t_325 = table[u32(t_324)];
                let chosen_368 = fma(chosen_366, chosen_366, -bitcast<f64>(u64(t_325.x) | (u64(t_325.y) << 32u)));
                chosen_81 = chosen_368;
            }
            let chosen_369 = chosen_81;
            chosen_82 = zero;
            if chosen_369 < 1.0lf {
                let t_326 = u32(max(min(brook_index_f64(chosen_369), params.table_last_x), 0));
                let t_327 = table[t_326];
                let chosen_370 = fma(brook_opaque_f64(brook_sin_f64(chosen_369)), one, bitcast<f64>(u64(t_327.x) | (u64(t_327.y) << 32u)));
                chosen_82 = chosen_370;
            } else {
                let t_328 = max(min(brook_index_f64(fma(chosen_369, one, one)), params.table_last_x), 0);
                let t_329 = table[u32(t_328)];
                let chosen_371 = fma(chosen_369, chosen_369, -bitcast<f64>(u64(t_329.x) | (u64(t_329.y) << 32u)));
                chosen_82 = chosen_371;
            }
            let chosen_372 = chosen_82;
            chosen_83 = zero;
            if chosen_372 < 1.0lf {
                let t_330 = u32(max(min(brook_index_f64(chosen_372), params.table_last_x), 0));
                let t_331 = table[t_330];
                let chosen_373 = fma(brook_opaque_f64(brook_sin_f64(chosen_372)), one, bitcast<f64>(u64(t_331.x) | (u64(t_331.y) << 32u)));
                chosen_83 = chosen_373;
            } else {
                let t_332 = max(min(brook_index_f64(fma(chosen_372, one, one)), params.table_last_x), 0);
                let t_333 = table[u32(t_332)];
                let chosen_374 = fma(chosen_372, chosen_372, -bitcast<f64>(u64(t_333.x) | (u64(t_333.y) << 32u)));
                chosen_83 = chosen_374;
            }
            let chosen_375 = chosen_83;
            chosen_84 = zero;
            if chosen_375 < 1.0lf {
                let t_334 = u32(max(min(brook_index_f64(chosen_375), params.table_last_x), 0));
                let t_335 = table[t_334];
                let chosen_376 = fma(brook_opaque_f64(brook_sin_f64(chosen_375)), one, bitcast<f64>(u64(t_335.x) | (u64(t_335.y) << 32u)));
                chosen_84 = chosen_376;
            } else {
                let t_336 = max(min(brook_index_f64(fma(chosen_375, one, one)), params.table_last_x), 0);
                let t_337 = table[u32(t_336)];
                let chosen_377 = fma(chosen_375, chosen_375, -bitcast<f64>(u64(t_337.x) | (u64(t_337.y) << 32u)));
                chosen_84 = chosen_377;
            }
            let chosen_378 = chosen_84;
            chosen_85 = zero;
            if chosen_378 < 1.0lf {
                let t_338 = u32(max(min(brook_index_f64(chosen_378), params.table_last_x), 0));
                let t_339 = table[t_338];
                let chosen_379 = fma(brook_opaque_f64(brook_sin_f64(chosen_378)), one, bitcast<f64>(u64(t_339.x) | (u64(t_339.y) << 32u)));
                chosen_85 = chosen_379;
            } else {
                let t_340 = max(min(brook_index_f64(fma(chosen_378, one, one)), params.table_last_x), 0);
                let t_341 = table[u32(t_340)];
                let chosen_380 = fma(chosen_378, chosen_378, -bitcast<f64>(u64(t_341.x) | (u64(t_341.y) << 32u)));
                chosen_85 = chosen_380;
            }
            let chosen_381 = chosen_85;
            chosen_86 = zero;
            if chosen_381 < 1.0lf {
                let t_342 = u32(max(min(brook_index_f64(chosen_381), params.table_last_x), 0));
                let t_343 = table[t_342];
                let chosen_382 = fma(brook_opaque_f64(brook_sin_f64(chosen_381)), one, bitcast<f64>(u64(t_343.x) | (u64(t_343.y) << 32u)));
                chosen_86 = chosen_382;
            } else {
                let t_344 = max(min(brook_index_f64(fma(chosen_381, one, one)), params.table_last_x), 0);
                let t_345 = table[u32(t_344)];
                let chosen_383 = fma(chosen_381, chosen_381, -bitcast<f64>(u64(t_345.x) | (u64(t_345.y) << 32u)));
                chosen_86 = chosen_383;
            }
            let chosen_384 = chosen_86;
            chosen_87 = zero;
            if chosen_384 < 1.0lf {
                let t_346 = u32(max(min(brook_index_f64(chosen_384), params.table_last_x), 0));
                let t_347 = table[t_346];
                let chosen_385 = fma(brook_opaque_f64(brook_sin_f64(chosen_384)), one, bitcast<f64>(u64(t_347.x) | (u64(t_347.y) << 32u)));
                chosen_87 = chosen_385;
            } else {
                let t_348 = max(min(brook_index_f64(fma(chosen_384, one, one)), params.table_last_x), 0);
                let t_349 = table[u32(t_348)];
                let chosen_386 = fma(chosen_384, chosen_384, -bitcast<f64>(u64(t_349.x) | (u64(t_349.y) << 32u)));
                chosen_87 = chosen_386;
            }
            let chosen_387 = chosen_87;
            chosen_88 = zero;
            if chosen_387 < 1.0lf {
                let t_350 = u32(max(min(brook_index_f64(chosen_387), params.table_last_x), 0));
                let t_351 = table[t_350];
                let chosen_388 = fma(brook_opaque_f64(brook_sin_f64(chosen_387)), one, bitcast<f64>(u64(t_351.x) | (u64(t_351.y) << 32u)));
                chosen_88 = chosen_388;
            } else {
                let t_352 = max(min(brook_index_f64(fma(chosen_387, one, one)), params.table_last_x), 0);
                let t_353 = table[u32(t_352)];
                let chosen_389 = fma(chosen_387, chosen_387, -bitcast<f64>(u64(t_353.x) | (u64(t_353.y) << 32u)));
                chosen_88 = chosen_389;
            }
            let chosen_390 = chosen_88;
            chosen_89 = zero;
            if chosen_390 < 1.0lf {
                let t_354 = u32(max(min(brook_index_f64(chosen_390), params.table_last_x), 0));
                let t_355 = table[t_354];
                let chosen_391 = fma(brook_opaque_f64(brook_sin_f64(chosen_390)), one, bitcast<f64>(u64(t_355.x) | (u64(t_355.y) << 32u)));
                chosen_89 = chosen_391;
            } else {
                let t_356 = max(min(brook_index_f64(fma(chosen_390, one, one)), params.table_last_x), 0);
                let t_357 = table[u32(t_356)];
                let chosen_392 = fma(chosen_390, chosen_390, -bitcast<f64>(u64(t_357.x) | (u64(t_357.y) << 32u)));
                chosen_89 = chosen_392;
            }
            let chosen_393 = chosen_89;
            chosen_90 = zero;
            if chosen_393 < 1.0lf {
                let t_358 = u32(max(min(brook_index_f64(chosen_393), params.table_last_x), 0));
                let t_359 = table[t_358];
                let chosen_394 = fma(brook_opaque_f64(brook_sin_f64(chosen_393)), one, bitcast<f64>(u64(t_359.x) | (u64(t_359.y) << 32u)));
                chosen_90 = chosen_394;
            } else {
                let t_360 = max(min(brook_index_f64(fma(chosen_393, one, one)), params.table_last_x), 0);
                let t_361 = table[u32(t_360)];
                let chosen_395 = fma(chosen_393, chosen_393, -bitcast<f64>(u64(t_361.x) | (u64(t_361.y) << 32u)));
                chosen_90 = chosen_395;
            }
            let chosen_396 = chosen_90;
            chosen_91 = zero;
            if chosen_396 < 1.0lf {
                let t_362 = u32(max(min(brook_index_f64(chosen_396), params.table_last_x), 0));
                let t_363 = table[t_362];
                let chosen_397 = fma(brook_opaque_f64(brook_sin_f64(chosen_396)), one, bitcast<f64>(u64(t_363.x) | (u64(t_363.y) << 32u)));
                chosen_91 = chosen_397;
            } else {
                let t_364 = max(min(brook_index_f64(fma(chosen_396, one, one)), params.table_last_x), 0);
                let t_365 = table[u32(t_364)];
                let chosen_398 = fma(chosen_396, chosen_396, -bitcast<f64>(u64(t_365.x) | (u64(t_365.y) << 32u)));
                chosen_91 = chosen_398;
            }
            let chosen_399 = chosen_91;
            chosen_92 = zero;
            if chosen_399 < 1.0lf {
                let t_366 = u32(max(min(brook_index_f64(chosen_399), params.table_last_x), 0));
                let t_367 = table[t_366];
                let chosen_400 = fma(brook_opaque_f64(brook_sin_f64(chosen_399)), one, bitcast<f64>(u64(t_367.x) | (u64(t_367.y) << 32u)));
                chosen_92 = chosen_400;
            } else {
                let t_368 = max(min(brook_index_f64(fma(chosen_399, one, one)), params.table_last_x), 0);
                let t_369 = table[u32(t_368)];
                let chosen_401 = fma(chosen_399, chosen_399, -bitcast<f64>(u64(t_369.x) | (u64(t_369.y) << 32u)));
                chosen_92 = chosen_401;
            }
            let chosen_402 = chosen_92;
            chosen_93 = zero;
            if chosen_402 < 1.0lf {
                let t_370 = u32(max(min(brook_index_f64(chosen_402), params.table_last_x), 0));
                let t_371 = table[t_370];
                let chosen_403 = fma(brook_opaque_f64(brook_sin_f64(chosen_402)), one, bitcast<f64>(u64(t_371.x) | (u64(t_371.y) << 32u)));
                chosen_93 = chosen_403;
            } else {
                let t_372 = max(min(brook_index_f64(fma(chosen_402, one, one)), params.table_last_x), 0);
                let t_373 = table[u32(t_372)];
                let chosen_404 = fma(chosen_402, chosen_402, -bitcast<f64>(u64(t_373.x) | (u64(t_373.y) << 32u)));
                chosen_93 = chosen_404;
            }
            let chosen_405 = chosen_93;
            chosen_94 = zero;
            if chosen_405 < 1.0lf {
                let t_374 = u32(max(min(brook_index_f64(chosen_405), params.table_last_x), 0));
                let t_375 = table[t_374];
                let chosen_406 = fma(brook_opaque_f64(brook_sin_f64(chosen_405)), one, bitcast<f64>(u64(t_375.x) | (u64(t_375.y) << 32u)));
                chosen_94 = chosen_406;
            } else {
                let t_376 = max(min(brook_index_f64(fma(chosen_405, one, one)), params.table_last_x), 0);
                let t_377 = table[u32(t_376)];
                let chosen_407 = fma(chosen_405, chosen_405, -bitcast<f64>(u64(t_377.x) | (u64(t_377.y) << 32u)));
                chosen_94 = chosen_407;
            }
            let chosen_408 = chosen_94;
            chosen_95 = zero;
            if chosen_408 < 1.0lf {
                let t_378 = u32(max(min(brook_index_f64(chosen_408), params.table_last_x), 0));
                let t_379 = table[t_378];
                let chosen_409 = fma(brook_opaque_f64(brook_sin_f64(chosen_408)), one, bitcast<f64>(u64(t_379.x) | (u64(t_379.y) << 32u)));
                chosen_95 = chosen_409;
            } else {
                let t_380 = max(min(brook_index_f64(fma(chosen_408, one, one)), params.table_last_x), 0);
                let t_381 = table[u32(t_380)];
                let chosen_410 = fma(chosen_408, chosen_408, -bitcast<f64>(u64(t_381.x) | (u64(t_381.y) << 32u)));
                chosen_95 = chosen_410;
            }
            let chosen_411 = chosen_95;
            chosen_96 = zero;
            if chosen_411 < 1.0lf {
                let t_382 = u32(max(min(brook_index_f64(chosen_411), params.table_last_x), 0));
                let t_383 = table[t_382];
                let chosen_412 = fma(brook_opaque_f64(brook_sin_f64(chosen_411)), one, bitcast<f64>(u64(t_383.x) | (u64(t_383.y) << 32u)));
                chosen_96 = chosen_412;
            } else {
                let t_384 = max(min(brook_index_f64(fma(chosen_411, one, one)), params.table_last_x), 0);
                let t_385 = table[u32(t_384)];
                let chosen_413 = fma(chosen_411, chosen_411, -bitcast<f64>(u64(t_385.x) | (u64(t_385.y) << 32u)));
                chosen_96 = chosen_413;
            }
            let chosen_414 = chosen_96;
            chosen_97 = zero;
            if chosen_414 < 1.0lf {
                let t_386 = u32(max(min(brook_index_f64(chosen_414), params.table_last_x), 0));
                let t_387 = table[t_386];
                let chosen_415 = fma(brook_opaque_f64(brook_sin_f64(chosen_414)), one, bitcast<f64>(u64(t_387.x) | (u64(t_387.y) << 32u)));
                chosen_97 = chosen_415;
            } else {
                let t_388 = max(min(brook_index_f64(fma(chosen_414, one, one)), params.table_last_x), 0);
                let t_389 = table[u32(t_388)];
                let chosen_416 = fma(chosen_414, chosen_414, -bitcast<f64>(u64(t_389.x) | (u64(t_389.y) << 32u)));
                chosen_97 = chosen_416;
            }
            let chosen_417 = chosen_97;
            chosen_98 = zero;
            if chosen_417 < 1.0lf {
                let t_390 = u32(max(min(brook_index_f64(chosen_417), params.table_last_x), 0));
                let t_391 = table[t_390];
                let chosen_418 = fma(brook_opaque_f64(brook_sin_f64(chosen_417)), one, bitcast<f64>(u64(t_391.x) | (u64(t_391.y) << 32u)));
                chosen_98 = chosen_418;
            } else {
                let t_392 = max(min(brook_index_f64(fma(chosen_417, one, one)), params.table_last_x), 0);
                let t_393 = table[u32(t_392)];
                let chosen_419 = fma(chosen_417, chosen_417, -bitcast<f64>(u64(t_393.x) | (u64(t_393.y) << 32u)));
                chosen_98 = chosen_419;
            }
            let chosen_420 = chosen_98;
            chosen_99 = zero;
            if chosen_420 < 1.0lf {
                let t_394 = u32(max(min(brook_index_f64(chosen_420), params.table_last_x), 0));
                let t_395 = table[t_394];
                let chosen_421 = fma(brook_opaque_f64(brook_sin_f64(chosen_420)), one, bitcast<f64>(u64(t_395.x) | (u64(t_395.y) << 32u)));
                chosen_99 = chosen_421;
            } else {
                let t_396 = max(min(brook_index_f64(fma(chosen_420, one, one)), params.table_last_x), 0);
                let t_397 = table[u32(t_396)];
                let chosen_422 = fma(chosen_420, chosen_420, -bitcast<f64>(u64(t_397.x) | (u64(t_397.y) << 32u)));
                chosen_99 = chosen_422;
            }
            let chosen_423 = chosen_99;
            chosen_100 = zero;
            if chosen_423 < 1.0lf {
                let t_398 = u32(max(min(brook_index_f64(chosen_423), params.table_last_x), 0));
                let t_399 = table[t_398];
                let chosen_424 = fma(brook_opaque_f64(brook_sin_f64(chosen_423)), one, bitcast<f64>(u64(t_399.x) | (u64(t_399.y) << 32u)));
                chosen_100 = chosen_424;
            } else {
                let t_400 = max(min(brook_index_f64(fma(chosen_423, one, one)), params.table_last_x), 0);
                let t_401 = table[u32(t_400)];
                let chosen_425 = fma(chosen_423, chosen_423, -bitcast<f64>(u64(t_401.x) | (u64(t_401.y) << 32u)));
                chosen_100 = chosen_425;
            }
            let chosen_426 = chosen_100;
            chosen_101 = zero;
            if chosen_426 < 1.0lf {
                let t_402 = u32(max(min(brook_index_f64(chosen_426), params.table_last_x), 0));
                let t_403 = table[t_402];
                let chosen_427 = fma(brook_opaque_f64(brook_sin_f64(chosen_426)), one, bitcast<f64>(u64(t_403.x) | (u64(t_403.y) << 32u)));
                chosen_101 = chosen_427;
            } else {
                let t_404 = max(min(brook_index_f64(fma(chosen_426, one, one)), params.table_last_x), 0);
                let t_405 = table[u32(t_404)];
                let chosen_428 = fma(chosen_426, chosen_426, -bitcast<f64>(u64(t_405.x) | (u64(t_405.y) << 32u)));
                chosen_101 = chosen_428;
            }
            let chosen_429 = chosen_101;
            chosen_102 = zero;
            if chosen_429 < 1.0lf {
                let t_406 = u32(max(min(brook_index_f64(chosen_429), params.table_last_x), 0));
                let t_407 = table[t_406];
                let chosen_430 = fma(brook_opaque_f64(brook_sin_f64(chosen_429)), one, bitcast<f64>(u64(t_407.x) | (u64(t_407.y) << 32u)));
                chosen_102 = chosen_430;
            } else {
                let t_408 = max(min(brook_index_f64(fma(chosen_429, one, one)), params.table_last_x), 0);
                let t_409 = table[u32(t_408)];
                let chosen_431 = fma(chosen_429, chosen_429, -bitcast<f64>(u64(t_409.x) | (u64(t_409.y) << 32u)));
                chosen_102 = chosen_431;
            }
            let chosen_432 = chosen_102;
            chosen_103 = zero;
            if chosen_432 < 1.0lf {
                let t_410 = u32(max(min(brook_index_f64(chosen_432), params.table_last_x), 0));
                let t_411 = table[t_410];
                let chosen_433 = fma(brook_opaque_f64(brook_sin_f64(chosen_432)), one, bitcast<f64>(u64(t_411.x) | (u64(t_411.y) << 32u)));
                chosen_103 = chosen_433;
            } else {
                let t_412 = max(min(brook_index_f64(fma(chosen_432, one, one)), params.table_last_x), 0);
                let t_413 = table[u32(t_412)];
                let chosen_434 = fma(chosen_432, chosen_432, -bitcast<f64>(u64(t_413.x) | (u64(t_413.y) << 32u)));
                chosen_103 = chosen_434;
            }
            let chosen_435 = chosen_103;
            chosen_104 = zero;
            if chosen_435 < 1.0lf {
                let t_414 = u32(max(min(brook_index_f64(chosen_435), params.table_last_x), 0));
                let t_415 = table[t_414];
                let chosen_436 = fma(brook_opaque_f64(brook_sin_f64(chosen_435)), one, bitcast<f64>(u64(t_415.x) | (u64(t_415.y) << 32u)));
                chosen_104 = chosen_436;
            } else {
                let t_416 = max(min(brook_index_f64(fma(chosen_435, one, one)), params.table_last_x), 0);
                let t_417 = table[u32(t_416)];
                let chosen_437 = fma(chosen_435, chosen_435, -bitcast<f64>(u64(t_417.x) | (u64(t_417.y) << 32u)));
                chosen_104 = chosen_437;
            }
            let chosen_438 = chosen_104;
            chosen_105 = zero;
            if chosen_438 < 1.0lf {
                let t_418 = u32(max(min(brook_index_f64(chosen_438), params.table_last_x), 0));
                let t_419 = table[t_418];
                let chosen_439 = fma(brook_opaque_f64(brook_sin_f64(chosen_438)), one, bitcast<f64>(u64(t_419.x) | (u64(t_419.y) << 32u)));
                chosen_105 = chosen_439;
            } else {
                let t_420 = max(min(brook_index_f64(fma(chosen_438, one, one)), params.table_last_x), 0);
                let t_421 = table[u32(t_420)];
                let chosen_440 = fma(chosen_438, chosen_438, -bitcast<f64>(u64(t_421.x) | (u64(t_421.y) << 32u)));
                chosen_105 = chosen_440;
            }
            let chosen_441 = chosen_105;
            chosen_106 = zero;
            if chosen_441 < 1.0lf {
                let t_422 = u32(max(min(brook_index_f64(chosen_441), params.table_last_x), 0));
                let t_423 = table[t_422];
                let chosen_442 = fma(brook_opaque_f64(brook_sin_f64(chosen_441)), one, bitcast<f64>(u64(t_423.x) | (u64(t_423.y) << 32u)));
                chosen_106 = chosen_442;
            } else {
                let t_424 = max(min(brook_index_f64(fma(chosen_441, one, one)), params.table_last_x), 0);
                let t_425 = table[u32(t_424)];
                let chosen_443 = fma(chosen_441, chosen_441, -bitcast<f64>(u64(t_425.x) | (u64(t_425.y) << 32u)));
                chosen_106 = chosen_443;
            }
            let chosen_444 = chosen_106;
            chosen_107 = zero;
            if chosen_444 < 1.0lf {
                let t_426 = u32(max(min(brook_index_f64(chosen_444), params.table_last_x), 0));
                let t_427 = table[t_426];
                let chosen_445 = fma(brook_opaque_f64(brook_sin_f64(chosen_444)), one, bitcast<f64>(u64(t_427.x) | (u64(t_427.y) << 32u)));
                chosen_107 = chosen_445;
            } else {
                let t_428 = max(min(brook_index_f64(fma(chosen_444, one, one)), params.table_last_x), 0);
                let t_429 = table[u32(t_428)];
                let chosen_446 = fma(chosen_444, chosen_444, -bitcast<f64>(u64(t_429.x) | (u64(t_429.y) << 32u)));
                chosen_107 = chosen_446;
            }
            let chosen_447 = chosen_107;
            chosen_108 = zero;
            if chosen_447 < 1.0lf {
                let t_430 = u32(max(min(brook_index_f64(chosen_447), params.table_last_x), 0));
                let t_431 = table[t_430];
                let chosen_448 = fma(brook_opaque_f64(brook_sin_f64(chosen_447)), one, bitcast<f64>(u64(t_431.x) | (u64(t_431.y) << 32u)));
                chosen_108 = chosen_448;
            } else {
                let t_432 = max(min(brook_index_f64(fma(chosen_447, one, one)), params.table_last_x), 0);
                let t_433 = table[u32(t_432)];
                let chosen_449 = fma(chosen_447, chosen_447, -bitcast<f64>(u64(t_433.x) | (u64(t_433.y) << 32u)));
                chosen_108 = chosen_449;
            }
            let chosen_450 = chosen_108;
            chosen_109 = zero;
            if chosen_450 < 1.0lf {
                let t_434 = u32(max(min(brook_index_f64(chosen_450), params.table_last_x), 0));
                let t_435 = table[t_434];
                let chosen_451 = fma(brook_opaque_f64(brook_sin_f64(chosen_450)), one, bitcast<f64>(u64(t_435.x) | (u64(t_435.y) << 32u)));
                chosen_109 = chosen_451;
            } else {
                let t_436 = max(min(brook_index_f64(fma(chosen_450, one, one)), params.table_last_x), 0);
                let t_437 = table[u32(t_436)];
                let chosen_452 = fma(chosen_450, chosen_450, -bitcast<f64>(u64(t_437.x) | (u64(t_437.y) << 32u)));
                chosen_109 = chosen_452;
            }
            let chosen_453 = chosen_109;
            chosen_110 = zero;
            if chosen_453 < 1.0lf {
                let t_438 = u32(max(min(brook_index_f64(chosen_453), params.table_last_x), 0));
                let t_439 = table[t_438];
                let chosen_454 = fma(brook_opaque_f64(brook_sin_f64(chosen_453)), one, bitcast<f64>(u64(t_439.x) | (u64(t_439.y) << 32u)));
                chosen_110 = chosen_454;
            } else {
                let t_440 = max(min(brook_index_f64(fma(chosen_453, one, one)), params.table_last_x), 0);
                let t_441 = table[u32(t_440)];
                let chosen_455 = fma(chosen_453, chosen_453, -bitcast<f64>(u64(t_441.x) | (u64(t_441.y) << 32u)));
                chosen_110 = chosen_455;
            }
            let chosen_456 = chosen_110;
            chosen_111 = zero;
            if chosen_456 < 1.0lf {
                let t_442 = u32(max(min(brook_index_f64(chosen_456), params.table_last_x), 0));
                let t_443 = table[t_442];
                let chosen_457 = fma(brook_opaque_f64(brook_sin_f64(chosen_456)), one, bitcast<f64>(u64(t_443.x) | (u64(t_443.y) << 32u)));
                chosen_111 = chosen_457;
            } else {
                let t_444 = max(min(brook_index_f64(fma(chosen_456, one, one)), params.table_last_x), 0);
                let t_445 = table[u32(t_444)];
                let chosen_458 = fma(chosen_456, chosen_456, -bitcast<f64>(u64(t_445.x) | (u64(t_445.y) << 32u)));
                chosen_111 = chosen_458;
            }
            let chosen_459 = chosen_111;
            chosen_112 = zero;
            if chosen_459 < 1.0lf {
                let t_446 = u32(max(min(brook_index_f64(chosen_459), params.table_last_x), 0));
                let t_447 = table[t_446];
                let chosen_460 = fma(brook_opaque_f64(brook_sin_f64(chosen_459)), one, bitcast<f64>(u64(t_447.x) | (u64(t_447.y) << 32u)));
                chosen_112 = chosen_460;
            } else {
                let t_448 = max(min(brook_index_f64(fma(chosen_459, one, one)), params.table_last_x), 0);
                let t_449 = table[u32(t_448)];
                let chosen_461 = fma(chosen_459, chosen_459, -bitcast<f64>(u64(t_449.x) | (u64(t_449.y) << 32u)));
                chosen_112 = chosen_461;
            }
            let chosen_462 = chosen_112;
            chosen_113 = zero;
            if chosen_462 < 1.0lf {
                let t_450 = u32(max(min(brook_index_f64(chosen_462), params.table_last_x), 0));
                let t_451 = table[t_450];
                let chosen_463 = fma(brook_opaque_f64(brook_sin_f64(chosen_462)), one, bitcast<f64>(u64(t_451.x) | (u64(t_451.y) << 32u)));
                chosen_113 = chosen_463;
            } else {
                let t_452 = max(min(brook_index_f64(fma(chosen_462, one, one)), params.table_last_x), 0);
                let t_453 = table[u32(t_452)];
                let chosen_464 = fma(chosen_462, chosen_462, -bitcast<f64>(u64(t_453.x) | (u64(t_453.y) << 32u)));
                chosen_113 = chosen_464;
            }
            let chosen_465 = chosen_113;
            chosen_114 = zero;
            if chosen_465 < 1.0lf {
                let t_454 = u32(max(min(brook_index_f64(chosen_465), params.table_last_x), 0));
                let t_455 = table[t_454];
                let chosen_466 = fma(brook_opaque_f64(brook_sin_f64(chosen_465)), one, bitcast<f64>(u64(t_455.x) | (u64(t_455.y) << 32u)));
                chosen_114 = chosen_466;
            } else {
                let t_456 = max(min(brook_index_f64(fma(chosen_465, one, one)), params.table_last_x), 0);
                let t_457 = table[u32(t_456)];
                let chosen_467 = fma(chosen_465, chosen_465, -bitcast<f64>(u64(t_457.x) | (u64(t_457.y) << 32u)));
                chosen_114 = chosen_467;
            }
            let chosen_468 = chosen_114;
            chosen_115 = zero;
            if chosen_468 < 1.0lf {
                let t_458 = u32(max(min(brook_index_f64(chosen_468), params.table_last_x), 0));
                let t_459 = table[t_458];
                let chosen_469 = fma(brook_opaque_f64(brook_sin_f64(chosen_468)), one, bitcast<f64>(u64(t_459.x) | (u64(t_459.y) << 32u)));
                chosen_115 = chosen_469;
            } else {
                let t_460 = max(min(brook_index_f64(fma(chosen_468, one, one)), params.table_last_x), 0);
                let t_461 = table[u32(t_460)];
                let chosen_470 = fma(chosen_468, chosen_468, -bitcast<f64>(u64(t_461.x) | (u64(t_461.y) << 32u)));
                chosen_115 = chosen_470;
            }
            let chosen_471 = chosen_115;
            chosen_116 = zero;
            if chosen_471 < 1.0lf {
                let t_462 = u32(max(min(brook_index_f64(chosen_471), params.table_last_x), 0));
                let t_463 = table[t_462];
                let chosen_472 = fma(brook_opaque_f64(brook_sin_f64(chosen_471)), one, bitcast<f64>(u64(t_463.x) | (u64(t_463.y) << 32u)));
                chosen_116 = chosen_472;
            } else {
                let t_464 = max(min(brook_index_f64(fma(chosen_471, one, one)), params.table_last_x), 0);
                let t_465 = table[u32(t_464)];
                let chosen_473 = fma(chosen_471, chosen_471, -bitcast<f64>(u64(t_465.x) | (u64(t_465.y) << 32u)));
                chosen_116 = chosen_473;
            }
            let chosen_474 = chosen_116;
            chosen_117 = zero;
            if chosen_474 < 1.0lf {
                let t_466 = u32(max(min(brook_index_f64(chosen_474), params.table_last_x), 0));
                let t_467 = table[t_466];
                let chosen_475 = fma(brook_opaque_f64(brook_sin_f64(chosen_474)), one, bitcast<f64>(u64(t_467.x) | (u64(t_467.y) << 32u)));
                chosen_117 = chosen_475;
            } else {
                let t_468 = max(min(brook_index_f64(fma(chosen_474, one, one)), params.table_last_x), 0);
                let t_469 = table[u32(t_468)];
                let chosen_476 = fma(chosen_474, chosen_474, -bitcast<f64>(u64(t_469.x) | (u64(t_469.y) << 32u)));
                chosen_117 = chosen_476;
            }
            let chosen_477 = chosen_117;
            chosen_118 = zero;
            if chosen_477 < 1.0lf {
                let t_470 = u32(max(min(brook_index_f64(chosen_477), params.table_last_x), 0));
                let t_471 = table[t_470];
                let chosen_478 = fma(brook_opaque_f64(brook_sin_f64(chosen_477)), one, bitcast<f64>(u64(t_471.x) | (u64(t_471.y) << 32u)));
                chosen_118 = chosen_478;
            } else {
                let t_472 = max(min(brook_index_f64(fma(chosen_477, one, one)), params.table_last_x), 0);
                let t_473 = table[u32(t_472)];
                let chosen_479 = fma(chosen_477, chosen_477, -bitcast<f64>(u64(t_473.x) | (u64(t_473.y) << 32u)));
                chosen_118 = chosen_479;
            }
            let chosen_480 = chosen_118;
            chosen_119 = zero;
            if chosen_480 < 1.0lf {
                let t_474 = u32(max(min(brook_index_f64(chosen_480), params.table_last_x), 0));
                let t_475 = table[t_474];
                let chosen_481 = fma(brook_opaque_f64(brook_sin_f64(chosen_480)), one, bitcast<f64>(u64(t_475.x) | (u64(t_475.y) << 32u)));
                chosen_119 = chosen_481;
            } else {
                let t_476 = max(min(brook_index_f64(fma(chosen_480, one, one)), params.table_last_x), 0);
                let t_477 = table[u32(t_476)];
                let chosen_482 = fma(chosen_480, chosen_480, -bitcast<f64>(u64(t_477.x) | (u64(t_477.y) << 32u)));
                chosen_119 = chosen_482;
            }
            let chosen_483 = chosen_119;
            chosen_120 = zero;
            if chosen_483 < 1.0lf {
                let t_478 = u32(max(min(brook_index_f64(chosen_483), params.table_last_x), 0));
                let t_479 = table[t_478];
                let chosen_484 = fma(brook_opaque_f64(brook_sin_f64(chosen_483)), one, bitcast<f64>(u64(t_479.x) | (u64(t_479.y) << 32u)));
                chosen_120 = chosen_484;
            } else {
                let t_480 = max(min(brook_index_f64(fma(chosen_483, one, one)), params.table_last_x), 0);
                let t_481 = table[u32(t_480)];
                let chosen_485 = fma(chosen_483, chosen_483, -bitcast<f64>(u64(t_481.x) | (u64(t_481.y) << 32u)));
                chosen_120 = chosen_485;
            }
            let chosen_486 = chosen_120;
            chosen_121 = zero;
            if chosen_486 < 1.0lf {
                let t_482 = u32(max(min(brook_index_f64(chosen_486), params.table_last_x), 0));
                let t_483 = table[t_482];
                let chosen_487 = fma(brook_opaque_f64(brook_sin_f64(chosen_486)), one, bitcast<f64>(u64(t_483.x) | (u64(t_483.y) << 32u)));
                chosen_121 = chosen_487;
            } else {
                let t_484 = max(min(brook_index_f64(fma(chosen_486, one, one)), params.table_last_x), 0);
                let t_485 = table[u32(t_484)];
                let chosen_488 = fma(chosen_486, chosen_486, -bitcast<f64>(u64(t_485.x) | (u64(t_485.y) << 32u)));
                chosen_121 = chosen_488;
            }
            let chosen_489 = chosen_121;
            chosen_122 = zero;
            if chosen_489 < 1.0lf {
                let t_486 = u32(max(min(brook_index_f64(chosen_489), params.table_last_x), 0));
                let t_487 = table[t_486];
                let chosen_490 = fma(brook_opaque_f64(brook_sin_f64(chosen_489)), one, bitcast<f64>(u64(t_487.x) | (u64(t_487.y) << 32u)));
                chosen_122 = chosen_490;
            } else {
                let t_488 = max(min(brook_index_f64(fma(chosen_489, one, one)), params.table_last_x), 0);
                let t_489 = table[u32(t_488)];
                let chosen_491 = fma(chosen_489, chosen_489, -bitcast<f64>(u64(t_489.x) | (u64(t_489.y) << 32u)));
                chosen_122 = chosen_491;
            }
            let chosen_492 = chosen_122;
            chosen_123 = zero;
            if chosen_492 < 1.0lf {
                let t_490 = u32(max(min(brook_index_f64(chosen_492), params.table_last_x), 0));
                let t_491 = table[t_490];
                let chosen_493 = fma(brook_opaque_f64(brook_sin_f64(chosen_492)), one, bitcast<f64>(u64(t_491.x) | (u64(t_491.y) << 32u)));
                chosen_123 = chosen_493;
            } else {
                let t_492 = max(min(brook_index_f64(fma(chosen_492, one, one)), params.table_last_x), 0);
                let t_493 = table[u32(t_492)];
                let chosen_494 = fma(chosen_492, chosen_492, -bitcast<f64>(u64(t_493.x) | (u64(t_493.y) << 32u)));
                chosen_123 = chosen_494;
            }
            let chosen_495 = chosen_123;
            chosen_124 = zero;
            if chosen_495 < 1.0lf {
                let t_494 = u32(max(min(brook_index_f64(chosen_495), params.table_last_x), 0));
                let t_495 = table[t_494];
                let chosen_496 = fma(brook_opaque_f64(brook_sin_f64(chosen_495)), one, bitcast<f64>(u64(t_495.x) | (u64(t_495.y) << 32u)));
                chosen_124 = chosen_496;
            } else {
                let t_496 = max(min(brook_index_f64(fma(chosen_495, one, one)), params.table_last_x), 0);
                let t_497 = table[u32(t_496)];
                let chosen_497 = fma(chosen_495, chosen_495, -bitcast<f64>(u64(t_497.x) | (u64(t_497.y) << 32u)));
                chosen_124 = chosen_497;
            }
            let chosen_498 = chosen_124;
            chosen_125 = zero;
            if chosen_498 < 1.0lf {
                let t_498 = u32(max(min(brook_index_f64(chosen_498), params.table_last_x), 0));
                let t_499 = table[t_498];
                let chosen_499 = fma(brook_opaque_f64(brook_sin_f64(chosen_498)), one, bitcast<f64>(u64(t_499.x) | (u64(t_499.y) << 32u)));
                chosen_125 = chosen_499;
            } else {
                let t_500 = max(min(brook_index_f64(fma(chosen_498, one, one)), params.table_last_x), 0);
                let t_501 = table[u32(t_500)];
                let chosen_500 = fma(chosen_498, chosen_498, -bitcast<f64>(u64(t_501.x) | (u64(t_501.y) << 32u)));
                chosen_125 = chosen_500;
            }
            let chosen_501 = chosen_125;
            chosen_126 = zero;
            if chosen_501 < 1.0lf {
                let t_502 = u32(max(min(brook_index_f64(chosen_501), params.table_last_x), 0));
                let t_503 = table[t_502];
                let chosen_502 = fma(brook_opaque_f64(brook_sin_f64(chosen_501)), one, bitcast<f64>(u64(t_503.x) | (u64(t_503.y) << 32u)));
                chosen_126 = chosen_502;
            } else {
                let t_504 = max(min(brook_index_f64(fma(chosen_501, one, one)), params.table_last_x), 0);
                let t_505 = table[u32(t_504)];
                let chosen_503 = fma(chosen_501, chosen_501, -bitcast<f64>(u64(t_505.x) | (u64(t_505.y) << 32u)));
                chosen_126 = chosen_503;
            }
            let chosen_504 = chosen_126;
            chosen_127 = zero;
            if chosen_504 < 1.0lf {
                let t_506 = u32(max(min(brook_index_f64(chosen_504), params.table_last_x), 0));
                let t_507 = table[t_506];
                let chosen_505 = fma(brook_opaque_f64(brook_sin_f64(chosen_504)), one, bitcast<f64>(u64(t_507.x) | (u64(t_507.y) << 32u)));
                chosen_127 = chosen_505;
            } else {
                let t_508 = max(min(brook_index_f64(fma(chosen_504, one, one)), params.table_last_x), 0);
                let t_509 = table[u32(t_508)];
                let chosen_506 = fma(chosen_504, chosen_504, -bitcast<f64>(u64(t_509.x) | (u64(t_509.y) << 32u)));
                chosen_127 = chosen_506;
            }
            let chosen_507 = chosen_127;
            chosen_128 = zero;
            if chosen_507 < 1.0lf {
                let t_510 = u32(max(min(brook_index_f64(chosen_507), params.table_last_x), 0));
                let t_511 = table[t_510];
                let chosen_508 = fma(brook_opaque_f64(brook_sin_f64(chosen_507)), one, bitcast<f64>(u64(t_511.x) | (u64(t_511.y) << 32u)));
                chosen_128 = chosen_508;
            } else {
                let t_512 = max(min(brook_index_f64(fma(chosen_507, one, one)), params.table_last_x), 0);
                let t_513 = table[u32(t_512)];
                let chosen_509 = fma(chosen_507, chosen_507, -bitcast<f64>(u64(t_513.x) | (u64(t_513.y) << 32u)));
                chosen_128 = chosen_509;
            }
            r_2 = chosen_128;
            i = i_2 + 1;
        }
        r[t_2] = vec2<u32>(u32(bitcast<u64>(r_2) >> 0u), u32(bitcast<u64>(r_2) >> 32u));
    }
}
