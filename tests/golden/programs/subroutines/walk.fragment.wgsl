// The Brook kernel `walk`. Its inputs have the shape of its domain.
// Draw 3 vertices, with no buffers, over the whole target. Texel (x, y) is element [y][x].
//
// binding 0: uniforms, a word each
//   size_x: the extent of the domain along .x
//   size_y: the extent of the domain along .y
//   n: the constant n
//   table_last_x: table: its extent less 1 along .x
// binding 1: the bits of table, a texel an element, as RG32UI
// binding 2: the bits of x, a texel an element, as RG32UI
// location 0: the bits of r, a texel an element, as RG32UI

enable wgpu_f64;

struct Params {
    size_x: u32,
    size_y: u32,
    n: i32,
    table_last_x: i32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var table: texture_2d<u32>;
@group(0) @binding(2) var x: texture_2d<u32>;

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

struct Colours {
    @location(0) colour_0: vec4u,
}

@vertex
fn cover_target(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(f32(corner & 1u) * 4.0 - 1.0, f32(corner >> 1u) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn walk(@builtin(position) frag_coord: vec4f) -> Colours {
    let pixel = vec2u(frag_coord.xy);
    var colours: Colours;
    brook_zero = u32(min(i32(pixel.x), 0));
    var is_written: bool;
    var r: f64;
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
    let zero = brook_opaque_f64(0.0lf);
    let one = brook_opaque_f64(1.0lf);
    if (pixel.x < params.size_x) & (pixel.y < params.size_y) {
        let t = textureLoad(x, vec2u(pixel.x, pixel.y), 0);
        let x_2 = bitcast<f64>(u64(t.x) | (u64(t.y) << 32u));
        chosen = zero;
        if x_2 < 1.0lf {
            let t_2 = textureLoad(table, vec2u(u32(max(min(brook_index_f64(x_2), params.table_last_x), 0)), 0u), 0);
            let chosen_129 = fma(brook_opaque_f64(brook_sin_f64(x_2)), one, bitcast<f64>(u64(t_2.x) | (u64(t_2.y) << 32u)));
            chosen = chosen_129;
        } else {
            let t_3 = max(min(brook_index_f64(fma(x_2, one, one)), params.table_last_x), 0);
            let t_4 = textureLoad(table, vec2u(u32(t_3), 0u), 0);
            chosen = fma(x_2, x_2, -bitcast<f64>(u64(t_4.x) | (u64(t_4.y) << 32u)));
        }
        let chosen_130 = chosen;
        chosen_2 = zero;
        if chosen_130 < 1.0lf {
            let t_5 = u32(max(min(brook_index_f64(chosen_130), params.table_last_x), 0));
            let t_6 = textureLoad(table, vec2u(t_5, 0u), 0);
            let chosen_131 = fma(brook_opaque_f64(brook_sin_f64(chosen_130)), one, bitcast<f64>(u64(t_6.x) | (u64(t_6.y) << 32u)));
            chosen_2 = chosen_131;
        } else {
            let t_7 = max(min(brook_index_f64(fma(chosen_130, one, one)), params.table_last_x), 0);
            let t_8 = textureLoad(table, vec2u(u32(t_7), 0u), 0);
            let chosen_132 = fma(chosen_130, chosen_130, -bitcast<f64>(u64(t_8.x) | (u64(t_8.y) << 32u)));
            chosen_2 = chosen_132;
        }
        let chosen_133 = chosen_2;
        chosen_3 = zero;
        if chosen_133 < 1.0lf {
            let t_9 = u32(max(min(brook_index_f64(chosen_133), params.table_last_x), 0));
            let t_10 = textureLoad(table, vec2u(t_9, 0u), 0);
            let chosen_134 = fma(brook_opaque_f64(brook_sin_f64(chosen_133)), one, bitcast<f64>(u64(t_10.x) | (u64(t_10.y) << 32u)));
            chosen_3 = chosen_134;
        } else {
            let t_11 = max(min(brook_index_f64(fma(chosen_133, one, one)), params.table_last_x), 0);
            let t_12 = textureLoad(table, vec2u(u32(t_11), 0u), 0);
            let chosen_135 = fma(chosen_133, chosen_133, -bitcast<f64>(u64(t_12.x) | (u64(t_12.y) << 32u)));
            chosen_3 = chosen_135;
        }
        let chosen_136 = chosen_3;
        chosen_4 = zero;
        if chosen_136 < 1.0lf {
            let t_13 = u32(max(min(brook_index_f64(chosen_136), params.table_last_x), 0));
            let t_14 = textureLoad(table, vec2u(t_13, 0u), 0);
            let chosen_137 = fma(brook_opaque_f64(brook_sin_f64(chosen_136)), one, bitcast<f64>(u64(t_14.x) | (u64(t_14.y) << 32u)));
            chosen_4 = chosen_137;
        } else {
            let t_15 = max(min(brook_index_f64(fma(chosen_136, one, one)), params.table_last_x), 0);
            let t_16 = textureLoad(table, vec2u(u32(t_15), 0u), 0);
            let chosen_138 = fma(chosen_136, chosen_136, -bitcast<f64>(u64(t_16.x) | (u64(t_16.y) << 32u)));
            chosen_4 = chosen_138;
        }
        let chosen_139 = chosen_4;
        chosen_5 = zero;
        if chosen_139 < 1.0lf {
            let t_17 = u32(max(min(brook_index_f64(chosen_139), params.table_last_x), 0));
            let t_18 = textureLoad(table, vec2u(t_17, 0u), 0);
            let chosen_140 = fma(brook_opaque_f64(brook_sin_f64(chosen_139)), one, bitcast<f64>(u64(t_18.x) | (u64(t_18.y) << 32u)));
            chosen_5 = chosen_140;
        } else {
            let t_19 = max(min(brook_index_f64(fma(chosen_139, one, one)), params.table_last_x), 0);
            let t_20 = textureLoad(table, vec2u(u32(t_19), 0u), 0);
            let chosen_141 = fma(chosen_139, chosen_139, -bitcast<f64>(u64(t_20.x) | (u64(t_20.y) << 32u)));
            chosen_5 = chosen_141;
        }
        let chosen_142 = chosen_5;
        chosen_6 = zero;
        if chosen_142 < 1.0lf {
            let t_21 = u32(max(min(brook_index_f64(chosen_142), params.table_last_x), 0));
            let t_22 = textureLoad(table, vec2u(t_21, 0u), 0);
            let chosen_143 = fma(brook_opaque_f64(brook_sin_f64(chosen_142)), one, bitcast<f64>(u64(t_22.x) | (u64(t_22.y) << 32u)));
            chosen_6 = chosen_143;
        } else {
            let t_23 = max(min(brook_index_f64(fma(chosen_142, one, one)), params.table_last_x), 0);
            let t_24 = textureLoad(table, vec2u(u32(t_23), 0u), 0);
            let chosen_144 = fma(chosen_142, chosen_142, -bitcast<f64>(u64(t_24.x) | (u64(t_24.y) << 32u)));
            chosen_6 = chosen_144;
        }
        let chosen_145 = chosen_6;
        chosen_7 = zero;
        if chosen_145 < 1.0lf {
            let t_25 = u32(max(min(brook_index_f64(chosen_145), params.table_last_x), 0));
            let t_26 = textureLoad(table, vec2u(t_25, 0u), 0);
            let chosen_146 = fma(brook_opaque_f64(brook_sin_f64(chosen_145)), one, bitcast<f64>(u64(t_26.x) | (u64(t_26.y) << 32u)));
            chosen_7 = chosen_146;
        } else {
            let t_27 = max(min(brook_index_f64(fma(chosen_145, one, one)), params.table_last_x), 0);
            let t_28 = textureLoad(table, vec2u(u32(t_27), 0u), 0);
            let chosen_147 = fma(chosen_145, chosen_145, -bitcast<f64>(u64(t_28.x) | (u64(t_28.y) << 32u)));
            chosen_7 = chosen_147;
        }
        let chosen_148 = chosen_7;
        chosen_8 = zero;
        if chosen_148 < 1.0lf {
            let t_29 = u32(max(min(brook_index_f64(chosen_148), params.table_last_x), 0));
            let t_30 = textureLoad(table, vec2u(t_29, 0u), 0);
            let chosen_149 = fma(brook_opaque_f64(brook_sin_f64(chosen_148)), one, bitcast<f64>(u64(t_30.x) | (u64(t_30.y) << 32u)));
            chosen_8 = chosen_149;
        } else {
            let t_31 = max(min(brook_index_f64(fma(chosen_148, one, one)), params.table_last_x), 0);
            let t_32 = textureLoad(table, vec2u(u32(t_31), 0u), 0);
            let chosen_150 = fma(chosen_148, chosen_148, -bitcast<f64>(u64(t_32.x) | (u64(t_32.y) << 32u)));
            chosen_8 = chosen_150;
        }
        let chosen_151 = chosen_8;
        chosen_9 = zero;
        if chosen_151 < 1.0lf {
            let t_33 = u32(max(min(brook_index_f64(chosen_151), params.table_last_x), 0));
            let t_34 = textureLoad(table, vec2u(t_33, 0u), 0);
            let chosen_152 = fma(brook_opaque_f64(brook_sin_f64(chosen_151)), one, bitcast<f64>(u64(t_34.x) | (u64(t_34.y) << 32u)));
            chosen_9 = chosen_152;
        } else {
            let t_35 = max(min(brook_index_f64(fma(chosen_151, one, one)), params.table_last_x), 0);
            let t_36 = textureLoad(table, vec2u(u32(t_35), 0u), 0);
            let chosen_153 = fma(chosen_151, chosen_151, -bitcast<f64>(u64(t_36.x) | (u64(t_36.y) << 32u)));
            chosen_9 = chosen_153;
        }
        let chosen_154 = chosen_9;
        chosen_10 = zero;
        if chosen_154 < 1.0lf {
            let t_37 = u32(max(min(brook_index_f64(chosen_154), params.table_last_x), 0));
            let t_38 = textureLoad(table, vec2u(t_37, 0u), 0);
            let chosen_155 = fma(brook_opaque_f64(brook_sin_f64(chosen_154)), one, bitcast<f64>(u64(t_38.x) | (u64(t_38.y) << 32u)));
            chosen_10 = chosen_155;
        } else {
            let t_39 = max(min(brook_index_f64(fma(chosen_154, one, one)), params.table_last_x), 0);
            let t_40 = textureLoad(table, vec2u(u32(t_39), 0u), 0);
            let chosen_156 = fma(chosen_154, chosen_154, -bitcast<f64>(u64(t_40.x) | (u64(t_40.y) << 32u)));
            chosen_10 = chosen_156;
        }
        let chosen_157 = chosen_10;
        chosen_11 = zero;
        if chosen_157 < 1.0lf {
            let t_41 = u32(max(min(brook_index_f64(chosen_157), params.table_last_x), 0));
            let t_42 = textureLoad(table, vec2u(t_41, 0u), 0);
            let chosen_158 = fma(brook_opaque_f64(brook_sin_f64(chosen_157)), one, bitcast<f64>(u64(t_42.x) | (u64(t_42.y) << 32u)));
            chosen_11 = chosen_158;
        } else {
            let t_43 = max(min(brook_index_f64(fma(chosen_157, one, one)), params.table_last_x), 0);
            let t_44 = textureLoad(table, vec2u(u32(t_43), 0u), 0);
            let chosen_159 = fma(chosen_157, chosen_157, -bitcast<f64>(u64(t_44.x) | (u64(t_44.y) << 32u)));
            chosen_11 = chosen_159;
        }
        let chosen_160 = chosen_11;
        chosen_12 = zero;
        if chosen_160 < 1.0lf {
            let t_45 = u32(max(min(brook_index_f64(chosen_160), params.table_last_x), 0));
            let t_46 = textureLoad(table, vec2u(t_45, 0u), 0);
            let chosen_161 = fma(brook_opaque_f64(brook_sin_f64(chosen_160)), one, bitcast<f64>(u64(t_46.x) | (u64(t_46.y) << 32u)));
            chosen_12 = chosen_161;
        } else {
            let t_47 = max(min(brook_index_f64(fma(chosen_160, one, one)), params.table_last_x), 0);
            let t_48 = textureLoad(table, vec2u(u32(t_47), 0u), 0);
            let chosen_162 = fma(chosen_160, chosen_160, -bitcast<f64>(u64(t_48.x) | (u64(t_48.y) << 32u)));
            chosen_12 = chosen_162;
        }
        let chosen_163 = chosen_12;
        chosen_13 = zero;
        if chosen_163 < 1.0lf {
            let t_49 = u32(max(min(brook_index_f64(chosen_163), params.table_last_x), 0));
            let t_50 = textureLoad(table, vec2u(t_49, 0u), 0);
            let chosen_164 = fma(brook_opaque_f64(brook_sin_f64(chosen_163)), one, bitcast<f64>(u64(t_50.x) | (u64(t_50.y) << 32u)));
            chosen_13 = chosen_164;
        } else {
            let t_51 = max(min(brook_index_f64(fma(chosen_163, one, one)), params.table_last_x), 0);
            let t_52 = textureLoad(table, vec2u(u32(t_51), 0u), 0);
            let chosen_165 = fma(chosen_163, chosen_163, -bitcast<f64>(u64(t_52.x) | (u64(t_52.y) << 32u)));
            chosen_13 = chosen_165;
        }
        let chosen_166 = chosen_13;
        chosen_14 = zero;
        if chosen_166 < 1.0lf {
            let t_53 = u32(max(min(brook_index_f64(chosen_166), params.table_last_x), 0));
            let t_54 = textureLoad(table, vec2u(t_53, 0u), 0);
            let chosen_167 = fma(brook_opaque_f64(brook_sin_f64(chosen_166)), one, bitcast<f64>(u64(t_54.x) | (u64(t_54.y) << 32u)));
            chosen_14 = chosen_167;
        } else {
            let t_55 = max(min(brook_index_f64(fma(chosen_166, one, one)), params.table_last_x), 0);
            let t_56 = textureLoad(table, vec2u(u32(t_55), 0u), 0);
            let chosen_168 = fma(chosen_166, chosen_166, -bitcast<f64>(u64(t_56.x) | (u64(t_56.y) << 32u)));
            chosen_14 = chosen_168;
        }
        let chosen_169 = chosen_14;
        chosen_15 = zero;
        if chosen_169 < 1.0lf {
            let t_57 = u32(max(min(brook_index_f64(chosen_169), params.table_last_x), 0));
            let t_58 = textureLoad(table, vec2u(t_57, 0u), 0);
            let chosen_170 = fma(brook_opaque_f64(brook_sin_f64(chosen_169)), one, bitcast<f64>(u64(t_58.x) | (u64(t_58.y) << 32u)));
            chosen_15 = chosen_170;
        } else {
            let t_59 = max(min(brook_index_f64(fma(chosen_169, one, one)), params.table_last_x), 0);
            let t_60 = textureLoad(table, vec2u(u32(t_59), 0u), 0);
            let chosen_171 = fma(chosen_169, chosen_169, -bitcast<f64>(u64(t_60.x) | (u64(t_60.y) << 32u)));
            chosen_15 = chosen_171;
        }
        let chosen_172 = chosen_15;
        chosen_16 = zero;
        if chosen_172 < 1.0lf {
            let t_61 = u32(max(min(brook_index_f64(chosen_172), params.table_last_x), 0));
            let t_62 = textureLoad(table, vec2u(t_61, 0u), 0);
            let chosen_173 = fma(brook_opaque_f64(brook_sin_f64(chosen_172)), one, bitcast<f64>(u64(t_62.x) | (u64(t_62.y) << 32u)));
            chosen_16 = chosen_173;
        } else {
            let t_63 = max(min(brook_index_f64(fma(chosen_172, one, one)), params.table_last_x), 0);
            let t_64 = textureLoad(table, vec2u(u32(t_63), 0u), 0);
            let chosen_174 = fma(chosen_172, chosen_172, -bitcast<f64>(u64(t_64.x) | (u64(t_64.y) << 32u)));
            chosen_16 = chosen_174;
        }
        let chosen_175 = chosen_16;
        chosen_17 = zero;
        if chosen_175 < 1.0lf {
            let t_65 = u32(max(min(brook_index_f64(chosen_175), params.table_last_x), 0));
            let t_66 = textureLoad(table, vec2u(t_65, 0u), 0);
            let chosen_176 = fma(brook_opaque_f64(brook_sin_f64(chosen_175)), one, bitcast<f64>(u64(t_66.x) | (u64(t_66.y) << 32u)));
            chosen_17 = chosen_176;
        } else {
            let t_67 = max(min(brook_index_f64(fma(chosen_175, one, one)), params.table_last_x), 0);
            let t_68 = textureLoad(table, vec2u(u32(t_67), 0u), 0);
            let chosen_177 = fma(chosen_175, chosen_175, -bitcast<f64>(u64(t_68.x) | (u64(t_68.y) << 32u)));
            chosen_17 = chosen_177;
        }
        let chosen_178 = chosen_17;
        chosen_18 = zero;
        if chosen_178 < 1.0lf {
            let t_69 = u32(max(min(brook_index_f64(chosen_178), params.table_last_x), 0));
            let t_70 = textureLoad(table, vec2u(t_69, 0u), 0);
            let chosen_179 = fma(brook_opaque_f64(brook_sin_f64(chosen_178)), one, bitcast<f64>(u64(t_70.x) | (u64(t_70.y) << 32u)));
            chosen_18 = chosen_179;
        } else {
            let t_71 = max(min(brook_index_f64(fma(chosen_178, one, one)), params.table_last_x), 0);
            let t_72 = textureLoad(table, vec2u(u32(t_71), 0u), 0);
            let chosen_180 = fma(chosen_178, chosen_178, -bitcast<f64>(u64(t_72.x) | (u64(t_72.y) << 32u)));
            chosen_18 = chosen_180;
        }
        let chosen_181 = chosen_18;
        chosen_19 = zero;
        if chosen_181 < 1.0lf {
            let t_73 = u32(max(min(brook_index_f64(chosen_181), params.table_last_x), 0));
            let t_74 = textureLoad(table, vec2u(t_73, 0u), 0);
            let chosen_182 = fma(brook_opaque_f64(brook_sin_f64(chosen_181)), one, bitcast<f64>(u64(t_74.x) | (u64(t_74.y) << 32u)));
            chosen_19 = chosen_182;
        } else {
            let t_75 = max(min(brook_index_f64(fma(chosen_181, one, one)), params.table_last_x), 0);
            let t_76 = textureLoad(table, vec2u(u32(t_75), 0u), 0);
            let chosen_183 = fma(chosen_181, chosen_181, -bitcast<f64>(u64(t_76.x) | (u64(t_76.y) << 32u)));
            chosen_19 = chosen_183;
        }
        let chosen_184 = chosen_19;
        chosen_20 = zero;
        if chosen_184 < 1.0lf {
            let t_77 = u32(max(min(brook_index_f64(chosen_184), params.table_last_x), 0));
            let t_78 = textureLoad(table, vec2u(t_77, 0u), 0);
            let chosen_185 = fma(brook_opaque_f64(brook_sin_f64(chosen_184)), one, bitcast<f64>(u64(t_78.x) | (u64(t_78.y) << 32u)));
            chosen_20 = chosen_185;
        } else {
            let t_79 = max(min(brook_index_f64(fma(chosen_184, one, one)), params.table_last_x), 0);
            let t_80 = textureLoad(table, vec2u(u32(t_79), 0u), 0);
            let chosen_186 = fma(chosen_184, chosen_184, -bitcast<f64>(u64(t_80.x) | (u64(t_80.y) << 32u)));
            chosen_20 = chosen_186;
        }
        let chosen_187 = chosen_20;
        chosen_21 = zero;
        if chosen_187 < 1.0lf {
            let t_81 = u32(max(min(brook_index_f64(chosen_187), params.table_last_x), 0));
            let t_82 = textureLoad(table, vec2u(t_81, 0u), 0);
            let chosen_188 = fma(brook_opaque_f64(brook_sin_f64(chosen_187)), one, bitcast<f64>(u64(t_82.x) | (u64(t_82.y) << 32u)));
            chosen_21 = chosen_188;
        } else {
            let t_83 = max(min(brook_index_f64(fma(chosen_187, one, one)), params.table_last_x), 0);
            let t_84 = textureLoad(table, vec2u(u32(t_83), 0u), 0);
            let chosen_189 = fma(chosen_187, chosen_187, -bitcast<f64>(u64(t_84.x) | (u64(t_84.y) << 32u)));
            chosen_21 = chosen_189;
        }
        let chosen_190 = chosen_21;
        chosen_22 = zero;
        if chosen_190 < 1.0lf {
            let t_85 = u32(max(min(brook_index_f64(chosen_190), params.table_last_x), 0));
            let t_86 = textureLoad(table, vec2u(t_85, 0u), 0);
            let chosen_191 = fma(brook_opaque_f64(brook_sin_f64(chosen_190)), one, bitcast<f64>(u64(t_86.x) | (u64(t_86.y) << 32u)));
            chosen_22 = chosen_191;
        } else {
            let t_87 = max(min(brook_index_f64(fma(chosen_190, one, one)), params.table_last_x), 0);
            let t_88 = textureLoad(table, vec2u(u32(t_87), 0u), 0);
            let chosen_192 = fma(chosen_190, chosen_190, -bitcast<f64>(u64(t_88.x) | (u64(t_88.y) << 32u)));
            chosen_22 = chosen_192;
        }
        let chosen_193 = chosen_22;
        chosen_23 = zero;
        if chosen_193 < 1.0lf {
            let t_89 = u32(max(min(brook_index_f64(chosen_193), params.table_last_x), 0));
            let t_90 = textureLoad(table, vec2u(t_89, 0u), 0);
            let chosen_194 = fma(brook_opaque_f64(brook_sin_f64(chosen_193)), one, bitcast<f64>(u64(t_90.x) | (u64(t_90.y) << 32u)));
            chosen_23 = chosen_194;
        } else {
            let t_91 = max(min(brook_index_f64(fma(chosen_193, one, one)), params.table_last_x), 0);
            let t_92 = textureLoad(table, vec2u(u32(t_91), 0u), 0);
            let chosen_195 = fma(chosen_193, chosen_193, -bitcast<f64>(u64(t_92.x) | (u64(t_92.y) << 32u)));
            chosen_23 = chosen_195;
        }
        let chosen_196 = chosen_23;
        chosen_24 = zero;
        if chosen_196 < 1.0lf {
            let t_93 = u32(max(min(brook_index_f64(chosen_196), params.table_last_x), 0));
            let t_94 = textureLoad(table, vec2u(t_93, 0u), 0);
            let chosen_197 = fma(brook_opaque_f64(brook_sin_f64(chosen_196)), one, bitcast<f64>(u64(t_94.x) | (u64(t_94.y) << 32u)));
            chosen_24 = chosen_197;
        } else {
            let t_95 = max(min(brook_index_f64(fma(chosen_196, one, one)), params.table_last_x), 0);
            let t_96 = textureLoad(table, vec2u(u32(t_95), 0u), 0);
            let chosen_198 = fma(chosen_196, chosen_196, -bitcast<f64>(u64(t_96.x) | (u64(t_96.y) << 32u)));
            chosen_24 = chosen_198;
        }
        let chosen_199 = chosen_24;
        chosen_25 = zero;
        if chosen_199 < 1.0lf {
            let t_97 = u32(max(min(brook_index_f64(chosen_199), params.table_last_x), 0));
            let t_98 = textureLoad(table, vec2u(t_97, 0u), 0);
            let chosen_200 = fma(brook_opaque_f64(brook_sin_f64(chosen_199)), one, bitcast<f64>(u64(t_98.x) | (u64(t_98.y) << 32u)));
            chosen_25 = chosen_200;
        } else {
            let t_99 = max(min(brook_index_f64(fma(chosen_199, one, one)), params.table_last_x), 0);
            let t_100 = textureLoad(table, vec2u(u32(t_99), 0u), 0);
            let chosen_201 = fma(chosen_199, chosen_199, -bitcast<f64>(u64(t_100.x) | (u64(t_100.y) << 32u)));
            chosen_25 = chosen_201;
        }
        let chosen_202 = chosen_25;
        chosen_26 = zero;
        if chosen_202 < 1.0lf {
            let t_101 = u32(max(min(brook_index_f64(chosen_202), params.table_last_x), 0));
            let t_102 = textureLoad(table, vec2u(t_101, 0u), 0);
            let chosen_203 = fma(brook_opaque_f64(brook_sin_f64(chosen_202)), one, bitcast<f64>(u64(t_102.x) | (u64(t_102.y) << 32u)));
            chosen_26 = chosen_203;
        } else {
            let t_103 = max(min(brook_index_f64(fma(chosen_202, one, one)), params.table_last_x), 0);
            let t_104 = textureLoad(table, vec2u(u32(t_103), 0u), 0);
            let chosen_204 = fma(chosen_202, chosen_202, -bitcast<f64>(u64(t_104.x) | (u64(t_104.y) << 32u)));
            chosen_26 = chosen_204;
        }
        let chosen_205 = chosen_26;
        chosen_27 = zero;
        if chosen_205 < 1.0lf {
            let t_105 = u32(max(min(brook_index_f64(chosen_205), params.table_last_x), 0));
            let t_106 = textureLoad(table, vec2u(t_105, 0u), 0);
            let chosen_206 = fma(brook_opaque_f64(brook_sin_f64(chosen_205)), one, bitcast<f64>(u64(t_106.x) | (u64(t_106.y) << 32u)));
            chosen_27 = chosen_206;
        } else {
            let t_107 = max(min(brook_index_f64(fma(chosen_205, one, one)), params.table_last_x), 0);
            let t_108 = textureLoad(table, vec2u(u32(t_107), 0u), 0);
            let chosen_207 = fma(chosen_205, chosen_205, -bitcast<f64>(u64(t_108.x) | (u64(t_108.y) << 32u)));
            chosen_27 = chosen_207;
        }
        let chosen_208 = chosen_27;
        chosen_28 = zero;
        if chosen_208 < 1.0lf {
            let t_109 = u32(max(min(brook_index_f64(chosen_208), params.table_last_x), 0));
            let t_110 = textureLoad(table, vec2u(t_109, 0u), 0);
            let chosen_209 = fma(brook_opaque_f64(brook_sin_f64(chosen_208)), one, bitcast<f64>(u64(t_110.x) | (u64(t_110.y) << 32u)));
            chosen_28 = chosen_209;
        } else {
            let t_111 = max(min(brook_index_f64(fma(chosen_208, one, one)), params.table_last_x), 0);
            let t_112 = textureLoad(table, vec2u(u32(t_111), 0u), 0);
            let chosen_210 = fma(chosen_208, chosen_208, -bitcast<f64>(u64(t_112.x) | (u64(t_112.y) << 32u)));
            chosen_28 = chosen_210;
        }
        let chosen_211 = chosen_28;
        chosen_29 = zero;
        if chosen_211 < 1.0lf {
            let t_113 = u32(max(min(brook_index_f64(chosen_211), params.table_last_x), 0));
            let t_114 = textureLoad(table, vec2u(t_113, 0u), 0);
            let chosen_212 = fma(brook_opaque_f64(brook_sin_f64(chosen_211)), one, bitcast<f64>(u64(t_114.x) | (u64(t_114.y) << 32u)));
            chosen_29 = chosen_212;
        } else {
            let t_115 = max(min(brook_index_f64(fma(chosen_211, one, one)), params.table_last_x), 0);
            let t_116 = textureLoad(table, vec2u(u32(t_115), 0u), 0);
            let chosen_213 = fma(chosen_211, chosen_211, -bitcast<f64>(u64(t_116.x) | (u64(t_116.y) << 32u)));
            chosen_29 = chosen_213;
        }
        let chosen_214 = chosen_29;
        chosen_30 = zero;
        if chosen_214 < 1.0lf {
            let t_117 = u32(max(min(brook_index_f64(chosen_214), params.table_last_x), 0));
            let t_118 = textureLoad(table, vec2u(t_117, 0u), 0);
            let chosen_215 = fma(brook_opaque_f64(brook_sin_f64(chosen_214)), one, bitcast<f64>(u64(t_118.x) | (u64(t_118.y) << 32u)));
            chosen_30 = chosen_215;
        } else {
            let t_119 = max(min(brook_index_f64(fma(chosen_214, one, one)), params.table_last_x), 0);
            let t_120 = textureLoad(table, vec2u(u32(t_119), 0u), 0);
            let chosen_216 = fma(chosen_214, chosen_214, -bitcast<f64>(u64(t_120.x) | (u64(t_120.y) << 32u)));
            chosen_30 = chosen_216;
        }
        let chosen_217 = chosen_30;
        chosen_31 = zero;
        if chosen_217 < 1.0lf {
            let t_121 = u32(max(min(brook_index_f64(chosen_217), params.table_last_x), 0));
            let t_122 = textureLoad(table, vec2u(t_121, 0u), 0);
            let chosen_218 = fma(brook_opaque_f64(brook_sin_f64(chosen_217)), one, bitcast<f64>(u64(t_122.x) | (u64(t_122.y) << 32u)));
            chosen_31 = chosen_218;
        } else {
            let t_123 = max(min(brook_index_f64(fma(chosen_217, one, one)), params.table_last_x), 0);
            let t_124 = textureLoad(table, vec2u(u32(t_123), 0u), 0);
            let chosen_219 = fma(chosen_217, chosen_217, -bitcast<f64>(u64(t_124.x) | (u64(t_124.y) << 32u)));
            chosen_31 = chosen_219;
        }
        let chosen_220 = chosen_31;
        chosen_32 = zero;
        if chosen_220 < 1.0lf {
            let t_125 = u32(max(min(brook_index_f64(chosen_220), params.table_last_x), 0));
            let t_126 = textureLoad(table, vec2u(t_125, 0u), 0);
            let chosen_221 = fma(brook_opaque_f64(brook_sin_f64(chosen_220)), one, bitcast<f64>(u64(t_126.x) | (u64(t_126.y) << 32u)));
            chosen_32 = chosen_221;
        } else {
            let t_127 = max(min(brook_index_f64(fma(chosen_220, one, one)), params.table_last_x), 0);
            let t_128 = textureLoad(table, vec2u(u32(t_127), 0u), 0);
            let chosen_222 = fma(chosen_220, chosen_220, -bitcast<f64>(u64(t_128.x) | (u64(t_128.y) << 32u)));
            chosen_32 = chosen_222;
        }
        let chosen_223 = chosen_32;
        chosen_33 = zero;
        if chosen_223 < 1.0lf {
            let t_129 = u32(max(min(brook_index_f64(chosen_223), params.table_last_x), 0));
            let t_130 = textureLoad(table, vec2u(t_129, 0u), 0);
            let chosen_224 = fma(brook_opaque_f64(brook_sin_f64(chosen_223)), one, bitcast<f64>(u64(t_130.x) | (u64(t_130.y) << 32u)));
            chosen_33 = chosen_224;
        } else {
            let t_131 = max(min(brook_index_f64(fma(chosen_223, one, one)), params.table_last_x), 0);
            let t_132 = textureLoad(table, vec2u(u32(t_131), 0u), 0);
            let chosen_225 = fma(chosen_223, chosen_223, -bitcast<f64>(u64(t_132.x) | (u64(t_132.y) << 32u)));
            chosen_33 = chosen_225;
        }
        let chosen_226 = chosen_33;
        chosen_34 = zero;
        if chosen_226 < 1.0lf {
            let t_133 = u32(max(min(brook_index_f64(chosen_226), params.table_last_x), 0));
            let t_134 = textureLoad(table, vec2u(t_133, 0u), 0);
            let chosen_227 = fma(brook_opaque_f64(brook_sin_f64(chosen_226)), one, bitcast<f64>(u64(t_134.x) | (u64(t_134.y) << 32u)));
            chosen_34 = chosen_227;
        } else {
            let t_135 = max(min(brook_index_f64(fma(chosen_226, one, one)), params.table_last_x), 0);
            let t_136 = textureLoad(table, vec2u(u32(t_135), 0u), 0);
            let chosen_228 = fma(chosen_226, chosen_226, -bitcast<f64>(u64(t_136.x) | (u64(t_136.y) << 32u)));
            chosen_34 = chosen_228;
        }
        let chosen_229 = chosen_34;
        chosen_35 = zero;
        if chosen_229 < 1.0lf {
            let t_137 = u32(max(min(brook_index_f64(chosen_229), params.table_last_x), 0));
            let t_138 = textureLoad(table, vec2u(t_137, 0u), 0);
            let chosen_230 = fma(brook_opaque_f64(brook_sin_f64(chosen_229)), one, bitcast<f64>(u64(t_138.x) | (u64(t_138.y) << 32u)));
            chosen_35 = chosen_230;
        } else {
            let t_139 = max(min(brook_index_f64(fma(chosen_229, one, one)), params.table_last_x), 0);
            let t_140 = textureLoad(table, vec2u(u32(t_139), 0u), 0);
            let chosen_231 = fma(chosen_229, chosen_229, -bitcast<f64>(u64(t_140.x) | (u64(t_140.y) << 32u)));
            chosen_35 = chosen_231;
        }
        let chosen_232 = chosen_35;
        chosen_36 = zero;
        if chosen_232 < 1.0lf {
            let t_141 = u32(max(min(brook_index_f64(chosen_232), params.table_last_x), 0));
            let t_142 = textureLoad(table, vec2u(t_141, 0u), 0);
            let chosen_233 = fma(brook_opaque_f64(brook_sin_f64(chosen_232)), one, bitcast<f64>(u64(t_142.x) | (u64(t_142.y) << 32u)));
            chosen_36 = chosen_233;
        } else {
            let t_143 = max(min(brook_index_f64(fma(chosen_232, one, one)), params.table_last_x), 0);
            let t_144 = textureLoad(table, vec2u(u32(t_143), 0u), 0);
            let chosen_234 = fma(chosen_232, chosen_232, -bitcast<f64>(u64(t_144.x) | (u64(t_144.y) << 32u)));
            chosen_36 = chosen_234;
        }
        let chosen_235 = chosen_36;
        chosen_37 = zero;
        if chosen_235 < 1.0lf {
            let t_145 = u32(max(min(brook_index_f64(chosen_235), params.table_last_x), 0));
            let t_146 = textureLoad(table, vec2u(t_145, 0u), 0);
            let chosen_236 = fma(brook_opaque_f64(brook_sin_f64(chosen_235)), one, bitcast<f64>(u64(t_146.x) | (u64(t_146.y) << 32u)));
            chosen_37 = chosen_236;
        } else {
            let t_147 = max(min(brook_index_f64(fma(chosen_235, one, one)), params.table_last_x), 0);
            let t_148 = textureLoad(table, vec2u(u32(t_147), 0u), 0);
            let chosen_237 = fma(chosen_235, chosen_235, -bitcast<f64>(u64(t_148.x) | (u64(t_148.y) << 32u)));
            chosen_37 = chosen_237;
        }
        let chosen_238 = chosen_37;
        chosen_38 = zero;
        if chosen_238 < 1.0lf {
            let t_149 = u32(max(min(brook_index_f64(chosen_238), params.table_last_x), 0));
            let t_150 = textureLoad(table, vec2u(t_149, 0u), 0);
            let chosen_239 = fma(brook_opaque_f64(brook_sin_f64(chosen_238)), one, bitcast<f64>(u64(t_150.x) | (u64(t_150.y) << 32u)));
            chosen_38 = chosen_239;
        } else {
            let t_151 = max(min(brook_index_f64(fma(chosen_238, one, one)), params.table_last_x), 0);
            let t_152 = textureLoad(table, vec2u(u32(t_151), 0u), 0);
            let chosen_240 = fma(chosen_238, chosen_238, -bitcast<f64>(u64(t_152.x) | (u64(t_152.y) << 32u)));
            chosen_38 = chosen_240;
        }
        let chosen_241 = chosen_38;
        chosen_39 = zero;
        if chosen_241 < 1.0lf {
            let t_153 = u32(max(min(brook_index_f64(chosen_241), params.table_last_x), 0));
            let t_154 = textureLoad(table, vec2u(t_153, 0u), 0);
            let chosen_242 = fma(brook_opaque_f64(brook_sin_f64(chosen_241)), one, bitcast<f64>(u64(t_154.x) | (u64(t_154.y) << 32u)));
            chosen_39 = chosen_242;
        } else {
            let t_155 = max(min(brook_index_f64(fma(chosen_241, one, one)), params.table_last_x), 0);
            let t_156 = textureLoad(table, vec2u(u32(t_155), 0u), 0);
            let chosen_243 = fma(chosen_241, chosen_241, -bitcast<f64>(u64(t_156.x) | (u64(t_156.y) << 32u)));
            chosen_39 = chosen_243;
        }
        let chosen_244 = chosen_39;
        chosen_40 = zero;
        if chosen_244 < 1.0lf {
            let t_157 = u32(max(min(brook_index_f64(chosen_244), params.table_last_x), 0));
            let t_158 = textureLoad(table, vec2u(t_157, 0u), 0);
            let chosen_245 = fma(brook_opaque_f64(brook_sin_f64(chosen_244)), one, bitcast<f64>(u64(t_158.x) | (u64(t_158.y) << 32u)));
            chosen_40 = chosen_245;
        } else {
            let t_159 = max(min(brook_index_f64(fma(chosen_244, one, one)), params.table_last_x), 0);
            let t_160 = textureLoad(table, vec2u(u32(t_159), 0u), 0);
            let chosen_246 = fma(chosen_244, chosen_244, -bitcast<f64>(u64(t_160.x) | (u64(t_160.y) << 32u)));
            chosen_40 = chosen_246;
        }
        let chosen_247 = chosen_40;
        chosen_41 = zero;
        if chosen_247 < 1.0lf {
            let t_161 = u32(max(min(brook_index_f64(chosen_247), params.table_last_x), 0));
            let t_162 = textureLoad(table, vec2u(t_161, 0u), 0);
            let chosen_248 = fma(brook_opaque_f64(brook_sin_f64(chosen_247)), one, bitcast<f64>(u64(t_162.x) | (u64(t_162.y) << 32u)));
            chosen_41 = chosen_248;
        } else {
            let t_163 = max(min(brook_index_f64(fma(chosen_247, one, one)), params.table_last_x), 0);
            let t_164 = textureLoad(table, vec2u(u32(t_163), 0u), 0);
            let chosen_249 = fma(chosen_247, chosen_247, -bitcast<f64>(u64(t_164.x) | (u64(t_164.y) << 32u)));
            chosen_41 = chosen_249;
        }
        let chosen_250 = chosen_41;
        chosen_42 = zero;
        if chosen_250 < 1.0lf {
            let t_165 = u32(max(min(brook_index_f64(chosen_250), params.table_last_x), 0));
            let t_166 = textureLoad(table, vec2u(t_165, 0u), 0);
            let chosen_251 = fma(brook_opaque_f64(brook_sin_f64(chosen_250)), one, bitcast<f64>(u64(t_166.x) | (u64(t_166.y) << 32u)));
            chosen_42 = chosen_251;
        } else {
            let t_167 = max(min(brook_index_f64(fma(chosen_250, one, one)), params.table_last_x), 0);
            let t_168 = textureLoad(table, vec2u(u32(t_167), 0u), 0);
            let chosen_252 = fma(chosen_250, chosen_250, -bitcast<f64>(u64(t_168.x) | (u64(t_168.y) << 32u)));
            chosen_42 = chosen_252;
        }
        let chosen_253 = chosen_42;
        chosen_43 = zero;
        if chosen_253 < 1.0lf {
            let t_169 = u32(max(min(brook_index_f64(chosen_253), params.table_last_x), 0));
            let t_170 = textureLoad(table, vec2u(t_169, 0u), 0);
            let chosen_254 = fma(brook_opaque_f64(brook_sin_f64(chosen_253)), one, bitcast<f64>(u64(t_170.x) | (u64(t_170.y) << 32u)));
            chosen_43 = chosen_254;
        } else {
            let t_171 = max(min(brook_index_f64(fma(chosen_253, one, one)), params.table_last_x), 0);
            let t_172 = textureLoad(table, vec2u(u32(t_171), 0u), 0);
            let chosen_255 = fma(chosen_253, chosen_253, -bitcast<f64>(u64(t_172.x) | (u64(t_172.y) << 32u)));
            chosen_43 = chosen_255;
        }
        let chosen_256 = chosen_43;
        chosen_44 = zero;
        if chosen_256 < 1.0lf {
            let t_173 = u32(max(min(brook_index_f64(chosen_256), params.table_last_x), 0));
            let t_174 = textureLoad(table, vec2u(t_173, 0u), 0);
            let chosen_257 = fma(brook_opaque_f64(brook_sin_f64(chosen_256)), one, bitcast<f64>(u64(t_174.x) | (u64(t_174.y) << 32u)));
            chosen_44 = chosen_257;
        } else {
            let t_175 = max(min(brook_index_f64(fma(chosen_256, one, one)), params.table_last_x), 0);
            let t_176 = textureLoad(table, vec2u(u32(t_175), 0u), 0);
            let chosen_258 = fma(chosen_256, chosen_256, -bitcast<f64>(u64(t_176.x) | (u64(t_176.y) << 32u)));
            chosen_44 = chosen_258;
        }
        let chosen_259 = chosen_44;
        chosen_45 = zero;
        if chosen_259 < 1.0lf {
            let t_177 = u32(max(min(brook_index_f64(chosen_259), params.table_last_x), 0));
            let t_178 = textureLoad(table, vec2u(t_177, 0u), 0);
            let chosen_260 = fma(brook_opaque_f64(brook_sin_f64(chosen_259)), one, bitcast<f64>(u64(t_178.x) | (u64(t_178.y) << 32u)));
            chosen_45 = chosen_260;
        } else {
            let t_179 = max(min(brook_index_f64(fma(chosen_259, one, one)), params.table_last_x), 0);
            let t_180 = textureLoad(table, vec2u(u32(t_179), 0u), 0);
            let chosen_261 = fma(chosen_259, chosen_259, -bitcast<f64>(u64(t_180.x) | (u64(t_180.y) << 32u)));
            chosen_45 = chosen_261;
        }
        let chosen_262 = chosen_45;
        chosen_46 = zero;
        if chosen_262 < 1.0lf {
            let t_181 = u32(max(min(brook_index_f64(chosen_262), params.table_last_x), 0));
            let t_182 = textureLoad(table, vec2u(t_181, 0u), 0);
            let chosen_263 = fma(brook_opaque_f64(brook_sin_f64(chosen_262)), one, bitcast<f64>(u64(t_182.x) | (u64(t_182.y) << 32u)));
            chosen_46 = chosen_263;
        } else {
            let t_183 = max(min(brook_index_f64(fma(chosen_262, one, one)), params.table_last_x), 0);
            let t_184 = textureLoad(table, vec2u(u32(t_183), 0u), 0);
            let chosen_264 = fma(chosen_262, chosen_262, -bitcast<f64>(u64(t_184.x) | (u64(t_184.y) << 32u)));
            chosen_46 = chosen_264;
        }
        let chosen_265 = chosen_46;
        chosen_47 = zero;
        if chosen_265 < 1.0lf {
            let t_185 = u32(max(min(brook_index_f64(chosen_265), params.table_last_x), 0));
            let t_186 = textureLoad(table, vec2u(t_185, 0u), 0);
            let chosen_266 = fma(brook_opaque_f64(brook_sin_f64(chosen_265)), one, bitcast<f64>(u64(t_186.x) | (u64(t_186.y) << 32u)));
            chosen_47 = chosen_266;
        } else {
            let t_187 = max(min(brook_index_f64(fma(chosen_265, one, one)), params.table_last_x), 0);
            let t_188 = textureLoad(table, vec2u(u32(t_187), 0u), 0);
            let chosen_267 = fma(chosen_265, chosen_265, -bitcast<f64>(u64(t_188.x) | (u64(t_188.y) << 32u)));
            chosen_47 = chosen_267;
        }
        let chosen_268 = chosen_47;
        chosen_48 = zero;
        if chosen_268 < 1.0lf {
            let t_189 = u32(max(min(brook_index_f64(chosen_268), params.table_last_x), 0));
            let t_190 = textureLoad(table, vec2u(t_189, 0u), 0);
            let chosen_269 = fma(brook_opaque_f64(brook_sin_f64(chosen_268)), one, bitcast<f64>(u64(t_190.x) | (u64(t_190.y) << 32u)));
            chosen_48 = chosen_269;
        } else {
            let t_191 = max(min(brook_index_f64(fma(chosen_268, one, one)), params.table_last_x), 0);
            let t_192 = textureLoad(table, vec2u(u32(t_191), 0u), 0);
            let chosen_270 = fma(chosen_268, chosen_268, -bitcast<f64>(u64(t_192.x) | (u64(t_192.y) << 32u)));
            chosen_48 = chosen_270;
        }
        let chosen_271 = chosen_48;
        chosen_49 = zero;
        if chosen_271 < 1.0lf {
            let t_193 = u32(max(min(brook_index_f64(chosen_271), params.table_last_x), 0));
            let t_194 = textureLoad(table, vec2u(t_193, 0u), 0);
            let chosen_272 = fma(brook_opaque_f64(brook_sin_f64(chosen_271)), one, bitcast<f64>(u64(t_194.x) | (u64(t_194.y) << 32u)));
            chosen_49 = chosen_272;
        } else {
            let t_195 = max(min(brook_index_f64(fma(chosen_271, one, one)), params.table_last_x), 0);
            let t_196 = textureLoad(table, vec2u(u32(t_195), 0u), 0);
            let chosen_273 = fma(chosen_271, chosen_271, -bitcast<f64>(u64(t_196.x) | (u64(t_196.y) << 32u)));
            chosen_49 = chosen_273;
        }
        let chosen_274 = chosen_49;
        chosen_50 = zero;
        if chosen_274 < 1.0lf {
            let t_197 = u32(max(min(brook_index_f64(chosen_274), params.table_last_x), 0));
            let t_198 = textureLoad(table, vec2u(t_197, 0u), 0);
            let chosen_275 = fma(brook_opaque_f64(brook_sin_f64(chosen_274)), one, bitcast<f64>(u64(t_198.x) | (u64(t_198.y) << 32u)));
            chosen_50 = chosen_275;
        } else {
            let t_199 = max(min(brook_index_f64(fma(chosen_274, one, one)), params.table_last_x), 0);
            let t_200 = textureLoad(table, vec2u(u32(t_199), 0u), 0);
            let chosen_276 = fma(chosen_274, chosen_274, -bitcast<f64>(u64(t_200.x) | (u64(t_200.y) << 32u)));
            chosen_50 = chosen_276;
        }
        let chosen_277 = chosen_50;
        chosen_51 = zero;
        if chosen_277 < 1.0lf {
            let t_201 = u32(max(min(brook_index_f64(chosen_277), params.table_last_x), 0));
            let t_202 = textureLoad(table, vec2u(t_201, 0u), 0);
            let chosen_278 = fma(brook_opaque_f64(brook_sin_f64(chosen_277)), one, bitcast<f64>(u64(t_202.x) | (u64(t_202.y) << 32u)));
            chosen_51 = chosen_278;
        } else {
            let t_203 = max(min(brook_index_f64(fma(chosen_277, one, one)), params.table_last_x), 0);
            let t_204 = textureLoad(table, vec2u(u32(t_203), 0u), 0);
            let chosen_279 = fma(chosen_277, chosen_277, -bitcast<f64>(u64(t_204.x) | (u64(t_204.y) << 32u)));
            chosen_51 = chosen_279;
        }
        let chosen_280 = chosen_51;
        chosen_52 = zero;
        if chosen_280 < 1.0lf {
            let t_205 = u32(max(min(brook_index_f64(chosen_280), params.table_last_x), 0));
            let t_206 = textureLoad(table, vec2u(t_205, 0u), 0);
            let chosen_281 = fma(brook_opaque_f64(brook_sin_f64(chosen_280)), one, bitcast<f64>(u64(t_206.x) | (u64(t_206.y) << 32u)));
            chosen_52 = chosen_281;
        } else {
            let t_207 = max(min(brook_index_f64(fma(chosen_280, one, one)), params.table_last_x), 0);
            let t_208 = textureLoad(table, vec2u(u32(t_207), 0u), 0);
            let chosen_282 = fma(chosen_280, chosen_280, -bitcast<f64>(u64(t_208.x) | (u64(t_208.y) << 32u)));
            chosen_52 = chosen_282;
        }
        let chosen_283 = chosen_52;
        chosen_53 = zero;
        if chosen_283 < 1.0lf {
            let t_209 = u32(max(min(brook_index_f64(chosen_283), params.table_last_x), 0));
            let t_210 = textureLoad(table, vec2u(t_209, 0u), 0);
            let chosen_284 = fma(brook_opaque_f64(brook_sin_f64(chosen_283)), one, bitcast<f64>(u64(t_210.x) | (u64(t_210.y) << 32u)));
            chosen_53 = chosen_284;
        } else {
            let t_211 = max(min(brook_index_f64(fma(chosen_283, one, one)), params.table_last_x), 0);
            let t_212 = textureLoad(table, vec2u(u32(t_211), 0u), 0);
            let chosen_285 = fma(chosen_283, chosen_283, -bitcast<f64>(u64(t_212.x) | (u64(t_212.y) << 32u)));
            chosen_53 = chosen_285;
        }
        let chosen_286 = chosen_53;
        chosen_54 = zero;
        if chosen_286 < 1.0lf {
            let t_213 = u32(max(min(brook_index_f64(chosen_286), params.table_last_x), 0));
            let t_214 = textureLoad(table, vec2u(t_213, 0u), 0);
            let chosen_287 = fma(brook_opaque_f64(brook_sin_f64(chosen_286)), one, bitcast<f64>(u64(t_214.x) | (u64(t_214.y) << 32u)));
            chosen_54 = chosen_287;
        } else {
            let t_215 = max(min(brook_index_f64(fma(chosen_286, one, one)), params.table_last_x), 0);
            let t_216 = textureLoad(table, vec2u(u32(t_215), 0u), 0);
            let chosen_288 = fma(chosen_286, chosen_286, -bitcast<f64>(u64(t_216.x) | (u64(t_216.y) << 32u)));
            chosen_54 = chosen_288;
        }
        let chosen_289 = chosen_54;
        chosen_55 = zero;
        if chosen_289 < 1.0lf {
            let t_217 = u32(max(min(brook_index_f64(chosen_289), params.table_last_x), 0));
            let t_218 = textureLoad(table, vec2u(t_217, 0u), 0);
            let chosen_290 = fma(brook_opaque_f64(brook_sin_f64(chosen_289)), one, bitcast<f64>(u64(t_218.x) | (u64(t_218.y) << 32u)));
            chosen_55 = chosen_290;
        } else {
            let t_219 = max(min(brook_index_f64(fma(chosen_289, one, one)), params.table_last_x), 0);
            let t_220 = textureLoad(table, vec2u(u32(t_219), 0u), 0);
            let chosen_291 = fma(chosen_289, chosen_289, -bitcast<f64>(u64(t_220.x) | (u64(t_220.y) << 32u)));
            chosen_55 = chosen_291;
        }
        let chosen_292 = chosen_55;
        chosen_56 = zero;
        if chosen_292 < 1.0lf {
            let t_221 = u32(max(min(brook_index_f64(chosen_292), params.table_last_x), 0));
            let t_222 = textureLoad(table, vec2u(t_221, 0u), 0);
            let chosen_293 = fma(brook_opaque_f64(brook_sin_f64(chosen_292)), one, bitcast<f64>(u64(t_222.x) | (u64(t_222.y) << 32u)));
            chosen_56 = chosen_293;
        } else {
            let t_223 = max(min(brook_index_f64(fma(chosen_292, one, one)), params.table_last_x), 0);
            let t_224 = textureLoad(table, vec2u(u32(t_223), 0u), 0);
            let chosen_294 = fma(chosen_292, chosen_292, -bitcast<f64>(u64(t_224.x) | (u64(t_224.y) << 32u)));
            chosen_56 = chosen_294;
        }
        let chosen_295 = chosen_56;
        chosen_57 = zero;
        if chosen_295 < 1.0lf {
            let t_225 = u32(max(min(brook_index_f64(chosen_295), params.table_last_x), 0));
            let t_226 = textureLoad(table, vec2u(t_225, 0u), 0);
            let chosen_296 = fma(brook_opaque_f64(brook_sin_f64(chosen_295)), one, bitcast<f64>(u64(t_226.x) | (u64(t_226.y) << 32u)));
            chosen_57 = chosen_296;
        } else {
            let t_227 = max(min(brook_index_f64(fma(chosen_295, one, one)), params.table_last_x), 0);
            let t_228 = textureLoad(table, vec2u(u32(t_227), 0u), 0);
            let chosen_297 = fma(chosen_295, chosen_295, -bitcast<f64>(u64(t_228.x) | (u64(t_228.y) << 32u)));
            chosen_57 = chosen_297;
        }
        let chosen_298 = chosen_57;
        chosen_58 = zero;
        if chosen_298 < 1.0lf {
            let t_229 = u32(max(min(brook_index_f64(chosen_298), params.table_last_x), 0));
            let t_230 = textureLoad(table, vec2u(t_229, 0u), 0);
            let chosen_299 = fma(brook_opaque_f64(brook_sin_f64(chosen_298)), one, bitcast<f64>(u64(t_230.x) | (u64(t_230.y) << 32u)));
            chosen_58 = chosen_299;
        } else {
            let t_231 = max(min(brook_index_f64(fma(chosen_298, one, one)), params.table_last_x), 0);
            let t_232 = textureLoad(table, vec2u(u32(t_231), 0u), 0);
            let chosen_300 = fma(chosen_298, chosen_298, -bitcast<f64>(u64(t_232.x) | (u64(t_232.y) << 32u)));
            chosen_58 = chosen_300;
        }
        let chosen_301 = chosen_58;
        chosen_59 = zero;
        if chosen_301 < 1.0lf {
            let t_233 = u32(max(min(brook_index_f64(chosen_301), params.table_last_x), 0));
            let t_234 = textureLoad(table, vec2u(t_233, 0u), 0);
            let chosen_302 = fma(brook_opaque_f64(brook_sin_f64(chosen_301)), one, bitcast<f64>(u64(t_234.x) | (u64(t_234.y) << 32u)));
            chosen_59 = chosen_302;
        } else {
            let t_235 = max(min(brook_index_f64(fma(chosen_301, one, one)), params.table_last_x), 0);
            let t_236 = textureLoad(table, vec2u(u32(t_235), 0u), 0);
            let chosen_303 = fma(chosen_301, chosen_301, -bitcast<f64>(u64(t_236.x) | (u64(t_236.y) << 32u)));
            chosen_59 = chosen_303;
        }
        let chosen_304 = chosen_59;
        chosen_60 = zero;
        if chosen_304 < 1.0lf {
            let t_237 = u32(max(min(brook_index_f64(chosen_304), params.table_last_x), 0));
            let t_238 = textureLoad(table, vec2u(t_237, 0u), 0);
            let chosen_305 = fma(brook_opaque_f64(brook_sin_f64(chosen_304)), one, bitcast<f64>(u64(t_238.x) | (u64(t_238.y) << 32u)));
            chosen_60 = chosen_305;
        } else {
            let t_239 = max(min(brook_index_f64(fma(chosen_304, one, one)), params.table_last_x), 0);
            let t_240 = textureLoad(table, vec2u(u32(t_239), 0u), 0);
            let chosen_306 = fma(chosen_304, chosen_304, -bitcast<f64>(u64(t_240.x) | (u64(t_240.y) << 32u)));
            chosen_60 = chosen_306;
        }
        let chosen_307 = chosen_60;
        chosen_61 = zero;
        if chosen_307 < 1.0lf {
            let t_241 = u32(max(min(brook_index_f64(chosen_307), params.table_last_x), 0));
            let t_242 = textureLoad(table, vec2u(t_241, 0u), 0);
            let chosen_308 = fma(brook_opaque_f64(brook_sin_f64(chosen_307)), one, bitcast<f64>(u64(t_242.x) | (u64(t_242.y) << 32u)));
            chosen_61 = chosen_308;
        } else {
            let t_243 = max(min(brook_index_f64(fma(chosen_307, one, one)), params.table_last_x), 0);
            let t_244 = textureLoad(table, vec2u(u32(t_243), 0u), 0);
            let chosen_309 = fma(chosen_307, chosen_307, -bitcast<f64>(u64(t_244.x) | (u64(t_244.y) << 32u)));
            chosen_61 = chosen_309;
        }
        let chosen_310 = chosen_61;
        chosen_62 = zero;
        if chosen_310 < 1.0lf {
            let t_245 = u32(max(min(brook_index_f64(chosen_310), params.table_last_x), 0));
            let t_246 = textureLoad(table, vec2u(t_245, 0u), 0);
            let chosen_311 = fma(brook_opaque_f64(brook_sin_f64(chosen_310)), one, bitcast<f64>(u64(t_246.x) | (u64(t_246.y) << 32u)));
            chosen_62 = chosen_311;
        } else {
            let t_247 = max(min(brook_index_f64(fma(chosen_310, one, one)), params.table_last_x), 0);
            let t_248 = textureLoad(table, vec2u(u32(t_247), 0u), 0);
            let chosen_312 = fma(chosen_310, chosen_310, -bitcast<f64>(u64(t_248.x) | (u64(t_248.y) << 32u)));
            chosen_62 = chosen_312;
        }
        let chosen_313 = chosen_62;
        chosen_63 = zero;
        if chosen_313 < 1.0lf {
            let t_249 = u32(max(min(brook_index_f64(chosen_313), params.table_last_x), 0));
            let t_250 = textureLoad(table, vec2u(t_249, 0u), 0);
            let chosen_314 = fma(brook_opaque_f64(brook_sin_f64(chosen_313)), one, bitcast<f64>(u64(t_250.x) | (u64(t_250.y) << 32u)));
            chosen_63 = chosen_314;
        } else {
            let t_251 = max(min(brook_index_f64(fma(chosen_313, one, one)), params.table_last_x), 0);
            let t_252 = textureLoad(table, vec2u(u32(t_251), 0u), 0);
            let chosen_315 = fma(chosen_313, chosen_313, -bitcast<f64>(u64(t_252.x) | (u64(t_252.y) << 32u)));
            chosen_63 = chosen_315;
        }
        let chosen_316 = chosen_63;
        chosen_64 = zero;
        if chosen_316 < 1.0lf {
            let t_253 = u32(max(min(brook_index_f64(chosen_316), params.table_last_x), 0));
            let t_254 = textureLoad(table, vec2u(t_253, 0u), 0);
            let chosen_317 = fma(brook_opaque_f64(brook_sin_f64(chosen_316)), one, bitcast<f64>(u64(t_254.x) | (u64(t_254.y) << 32u)));
            chosen_64 = chosen_317;
        } else {
            let t_255 = max(min(brook_index_f64(fma(chosen_316, one, one)), params.table_last_x), 0);
            let t_256 = textureLoad(table, vec2u(u32(t_255), 0u), 0);
            let chosen_318 = fma(chosen_316, chosen_316, -bitcast<f64>(u64(t_256.x) | (u64(t_256.y) << 32u)));
            chosen_64 = chosen_318;
        }
        r = chosen_64;
        i = 0;
        loop {
            let i_2 = i;
            let r_2 = r;
            if !((i_2 < params.n) & (0.0lf < brook_opaque_f64(r_2))) {
                break;
            }
            chosen_65 = zero;
            if r_2 < 1.0lf {
                let t_257 = textureLoad(table, vec2u(u32(max(min(brook_index_f64(r_2), params.table_last_x), 0)), 0u), 0);
                let chosen_319 = fma(brook_opaque_f64(brook_sin_f64(r_2)), one, bitcast<f64>(u64(t_257.x) | (u64(t_257.y) << 32u)));
                chosen_65 = chosen_319;
            } else {
                let t_258 = max(min(brook_index_f64(fma(r_2, one, one)), params.table_last_x), 0);
                let t_259 = textureLoad(table, vec2u(u32(t_258), 0u), 0);
                let chosen_320 = fma(r_2, r_2, -bitcast<f64>(u64(t_259.x) | (u64(t_259.y) << 32u)));
                chosen_65 = chosen_320;
            }
            let chosen_321 = chosen_65;
            chosen_66 = zero;
            if chosen_321 < 1.0lf {
                let t_260 = u32(max(min(brook_index_f64(chosen_321), params.table_last_x), 0));
                let t_261 = textureLoad(table, vec2u(t_260, 0u), 0);
                let chosen_322 = fma(brook_opaque_f64(brook_sin_f64(chosen_321)), one, bitcast<f64>(u64(t_261.x) | (u64(t_261.y) << 32u)));
                chosen_66 = chosen_322;
            } else {
                let t_262 = max(min(brook_index_f64(fma(chosen_321, one, one)), params.table_last_x), 0);
                let t_263 = textureLoad(table, vec2u(u32(t_262), 0u), 0);
                let chosen_323 = fma(chosen_321, chosen_321, -bitcast<f64>(u64(t_263.x) | (u64(t_263.y) << 32u)));
                chosen_66 = chosen_323;
            }
            let chosen_324 = chosen_66;
            chosen_67 = zero;
            if chosen_324 < 1.0lf {
                let t_264 = u32(max(min(brook_index_f64(chosen_324), params.table_last_x), 0));
                let t_265 = textureLoad(table, vec2u(t_264, 0u), 0);
                let chosen_325 = fma(brook_opaque_f64(brook_sin_f64(chosen_324)), one, bitcast<f64>(u64(t_265.x) | (u64(t_265.y) << 32u)));
                chosen_67 = chosen_325;
            } else {
                let t_266 = max(min(brook_index_f64(fma(chosen_324, one, one)), params.table_last_x), 0);
                let t_267 = textureLoad(table, vec2u(u32(t_266), 0u), 0);
                let chosen_326 = fma(chosen_324, chosen_324, -bitcast<f64>(u64(t_267.x) | (u64(t_267.y) << 32u)));
                chosen_67 = chosen_326;
            }
            let chosen_327 = chosen_67;
            chosen_68 = zero;
            if chosen_327 < 1.0lf {
                let t_268 = u32(max(min(brook_index_f64(chosen_327), params.table_last_x), 0));
                let t_269 = textureLoad(table, vec2u(t_268, 0u), 0);
                let chosen_328 = fma(brook_opaque_f64(brook_sin_f64(chosen_327)), one, bitcast<f64>(u64(t_269.x) | (u64(t_269.y) << 32u)));
                chosen_68 = chosen_328;
            } else {
                let t_270 = max(min(brook_index_f64(fma(chosen_327, one, one)), params.table_last_x), 0);
                let t_271 = textureLoad(table, vec2u(u32(t_270), 0u), 0);
                let chosen_329 = fma(chosen_327, chosen_327, -bitcast<f64>(u64(t_271.x) | (u64(t_271.y) << 32u)));
                chosen_68 = chosen_329;
            }
            let chosen_330 = chosen_68;
            chosen_69 = zero;
            if chosen_330 < 1.0lf {
                let t_272 = u32(max(min(brook_index_f64(chosen_330), params.table_last_x), 0));
                let t_273 = textureLoad(table, vec2u(t_272, 0u), 0);
                let chosen_331 = fma(brook_opaque_f64(brook_sin_f64(chosen_330)), one, bitcast<f64>(u64(t_273.x) | (u64(t_273.y) << 32u)));
                chosen_69 = chosen_331;
            } else {
                let t_274 = max(min(brook_index_f64(fma(chosen_330, one, one)), params.table_last_x), 0);
                let t_275 = textureLoad(table, vec2u(u32(t_274), 0u), 0);
                let chosen_332 = fma(chosen_330, chosen_330, -bitcast<f64>(u64(t_275.x) | (u64(t_275.y) << 32u)));
                chosen_69 = chosen_332;
            }
            let chosen_333 = chosen_69;
            chosen_70 = zero;
            if chosen_333 < 1.0lf {
                let t_276 = u32(max(min(brook_index_f64(chosen_333), params.table_last_x), 0));
                let t_277 = textureLoad(table, vec2u(t_276, 0u), 0);
                let chosen_334 = fma(brook_opaque_f64(brook_sin_f64(chosen_333)), one, bitcast<f64>(u64(t_277.x) | (u64(t_277.y) << 32u)));
                chosen_70 = chosen_334;
            } else {
                let t_278 = max(min(brook_index_f64(fma(chosen_333, one, one)), params.table_last_x), 0);
                let t_279 = textureLoad(table, vec2u(u32(t_278), 0u), 0);
                let chosen_335 = fma(chosen_333, chosen_333, -bitcast<f64>(u64(t_279.x) | (u64(t_279.y) << 32u)));
                chosen_70 = chosen_335;
            }
            let chosen_336 = chosen_70;
            chosen_71 = zero;
            if chosen_336 < 1.0lf {
                let t_280 = u32(max(min(brook_index_f64(chosen_336), params.table_last_x), 0));
                let t_281 = textureLoad(table, vec2u(t_280, 0u), 0);
                let chosen_337 = fma(brook_opaque_f64(brook_sin_f64(chosen_336)), one, bitcast<f64>(u64(t_281.x) | (u64(t_281.y) << 32u)));
                chosen_71 = chosen_337;
            } else {
                let t_282 = max(min(brook_index_f64(fma(chosen_336, one, one)), params.table_last_x), 0);
                let t_283 = textureLoad(table, vec2u(u32(t_282), 0u), 0);
                let chosen_338 = fma(chosen_336, chosen_336, -bitcast<f64>(u64(t_283.x) | (u64(t_283.y) << 32u)));
                chosen_71 = chosen_338;
            }
            let chosen_339 = chosen_71;
            chosen_72 = zero;
            if chosen_339 < 1.0lf {
                let t_284 = u32(max(min(brook_index_f64(chosen_339), params.table_last_x), 0));
                let t_285 = textureLoad(table, vec2u(t_284, 0u), 0);
                let chosen_340 = fma(brook_opaque_f64(brook_sin_f64(chosen_339)), one, bitcast<f64>(u64(t_285.x) | (u64(t_285.y) << 32u)));
                chosen_72 = chosen_340;
            } else {
                let t_286 = max(min(brook_index_f64(fma(chosen_339, one, one)), params.table_last_x), 0);
                let t_287 = textureLoad(table, vec2u(u32(t_286), 0u), 0);
                let chosen_341 = fma(chosen_339, chosen_339, -bitcast<f64>(u64(t_287.x) | (u64(t_287.y) << 32u)));
                chosen_72 = chosen_341;
            }
            let chosen_342 = chosen_72;
            chosen_73 = zero;
            if chosen_342 < 1.0lf {
                let t_288 = u32(max(min(brook_index_f64(chosen_342), params.table_last_x), 0));
                let t_289 = textureLoad(table, vec2u(t_288, 0u), 0);
                let chosen_343 = fma(brook_opaque_f64(brook_sin_f64(chosen_342)), one, bitcast<f64>(u64(t_289.x) | (u64(t_289.y) << 32u)));
                chosen_73 = chosen_343;
            } else {
                let t_290 = max(min(brook_index_f64(fma(chosen_342, one, one)), params.table_last_x), 0);
                let t_291 = textureLoad(table, vec2u(u32(t_290), 0u), 0);
                let chosen_344 = fma(chosen_342, chosen_342, -bitcast<f64>(u64(t_291.x) | (u64(t_291.y) << 32u)));
                chosen_73 = chosen_344;
            }
            let chosen_345 = chosen_73;
            chosen_74 = zero;
            if chosen_345 < 1.0lf {
                let t_292 = u32(max(min(brook_index_f64(chosen_345), params.table_last_x), 0));
                let t_293 = textureLoad(table, vec2u(t_292, 0u), 0);
                let chosen_346 = fma(brook_opaque_f64(brook_sin_f64(chosen_345)), one, bitcast<f64>(u64(t_293.x) | (u64(t_293.y) << 32u)));
                chosen_74 = chosen_346;
            } else {
                let t_294 = max(min(brook_index_f64(fma(chosen_345, one, one)), params.table_last_x), 0);
                let t_295 = textureLoad(table, vec2u(u32(t_294), 0u), 0);
                let chosen_347 = fma(chosen_345, chosen_345, -bitcast<f64>(u64(t_295.x) | (u64(t_295.y) << 32u)));
                chosen_74 = chosen_347;
            }
            let chosen_348 = chosen_74;
            chosen_75 = zero;
            if chosen_348 < 1.0lf {
                let t_296 = u32(max(min(brook_index_f64(chosen_348), params.table_last_x), 0));
                let t_297 = textureLoad(table, vec2u(t_296, 0u), 0);
                let chosen_349 = fma(brook_opaque_f64(brook_sin_f64(chosen_348)), one, bitcast<f64>(u64(t_297.x) | (u64(t_297.y) << 32u)));
                chosen_75 = chosen_349;
            } else {
                let t_298 = max(min(brook_index_f64(fma(chosen_348, one, one)), params.table_last_x), 0);
                let t_299 = textureLoad(table, vec2u(u32(t_298), 0u), 0);
                let chosen_350 = fma(chosen_348, chosen_348, -bitcast<f64>(u64(t_299.x) | (u64(t_299.y) << 32u)));
                chosen_75 = chosen_350;
            }
            let chosen_351 = chosen_75;
            chosen_76 = zero;
            if chosen_351 < 1.0lf {
                let t_300 = u32(max(min(brook_index_f64(chosen_351), params.table_last_x), 0));
                let t_301 = textureLoad(table, vec2u(t_300, 0u), 0);
                let chosen_352 = fma(brook_opaque_f64(brook_sin_f64(chosen_351)), one, bitcast<f64>(u64(t_301.x) | (u64(t_301.y) << 32u)));
                chosen_76 = chosen_352;
            } else {
                let t_302 = max(min(brook_index_f64(fma(chosen_351, one, one)), params.table_last_x), 0);
                let t_303 = textureLoad(table, vec2u(u32(t_302), 0u), 0);
                let chosen_353 = fma(chosen_351, chosen_351, -bitcast<f64>(u64(t_303.x) | (u64(t_303.y) << 32u)));
                chosen_76 = chosen_353;
            }
            let chosen_354 = chosen_76;
            chosen_77 = zero;
            if chosen_354 < 1.0lf {
                let t_304 = u32(max(min(brook_index_f64(chosen_354), params.table_last_x), 0));
                let t_305 = textureLoad(table, vec2u(t_304, 0u), 0);
                let chosen_355 = fma(brook_opaque_f64(brook_sin_f64(chosen_354)), one, bitcast<f64>(u64(t_305.x) | (u64(t_305.y) << 32u)));
                chosen_77 = chosen_355;
            } else {
                let t_306 = max(min(brook_index_f64(fma(chosen_354, one, one)), params.table_last_x), 0);
                let t_307 = textureLoad(table, vec2u(u32(t_306), 0u), 0);
                let chosen_356 = fma(chosen_354, chosen_354, -bitcast<f64>(u64(t_307.x) | (u64(t_307.y) << 32u)));
                chosen_77 = chosen_356;
            }
            let chosen_357 = chosen_77;
            chosen_78 = zero;
            if chosen_357 < 1.0lf {
                let t_308 = u32(max(min(brook_index_f64(chosen_357), params.table_last_x), 0));
                let t_309 = textureLoad(table, vec2u(t_308, 0u), 0);
                let chosen_358 = fma(brook_opaque_f64(brook_sin_f64(chosen_357)), one, bitcast<f64>(u64(t_309.x) | (u64(t_309.y) << 32u)));
                chosen_78 = chosen_358;
            } else {
                let t_310 = max(min(brook_index_f64(fma(chosen_357, one, one)), params.table_last_x), 0);
                let t_311 = textureLoad(table, vec2u(u32(t_310), 0u), 0);
                let chosen_359 = fma(chosen_357, chosen_357, -bitcast<f64>(u64(t_311.x) | (u64(t_311.y) << 32u)));
                chosen_78 = chosen_359;
            }
            let chosen_360 = chosen_78;
            chosen_79 = zero;
            if chosen_360 < 1.0lf {
                let t_312 = u32(max(min(brook_index_f64(chosen_360), params.table_last_x), 0));
                let t_313 = textureLoad(table, vec2u(t_312, 0u), 0);
                let chosen_361 = fma(brook_opaque_f64(brook_sin_f64(chosen_360)), one, bitcast<f64>(u64(t_313.x) | (u64(t_313.y) << 32u)));
                chosen_79 = chosen_361;
            } else {
                let t_314 = max(min(brook_index_f64(fma(chosen_360, one, one)), params.table_last_x), 0);
                let t_315 = textureLoad(table, vec2u(u32(t_314), 0u), 0);
                let chosen_362 = fma(chosen_360, chosen_360, -bitcast<f64>(u64(t_315.x) | (u64(t_315.y) << 32u)));
                chosen_79 = chosen_362;
            }
            let chosen_363 = chosen_79;
            chosen_80 = zero;
            if chosen_363 < 1.0lf {
                let t_316 = u32(max(min(brook_index_f64(chosen_363), params.table_last_x), 0));
                let t_317 = textureLoad(table, vec2u(t_316, 0u), 0);
                let chosen_364 = fma(brook_opaque_f64(brook_sin_f64(chosen_363)), one, bitcast<f64>(u64(t_317.x) | (u64(t_317.y) << 32u)));
                chosen_80 = chosen_364;
            } else {
                let t_318 = max(min(brook_index_f64(fma(chosen_363, one, one)), params.table_last_x), 0);
                let t_319 = textureLoad(table, vec2u(u32(t_318), 0u), 0);
                let chosen_365 = fma(chosen_363, chosen_363, -bitcast<f64>(u64(t_319.x) | (u64(t_319.y) << 32u)));
                chosen_80 = chosen_365;
            }
            let chosen_366 = chosen_80;
            chosen_81 = zero;
            if chosen_366 < 1.0lf {
                let t_320 = u32(max(min(brook_index_f64(chosen_366), params.table_last_x), 0));
                let t_321 = textureLoad(table, vec2u(t_320, 0u), 0);
                let chosen_367 = fma(brook_opaque_f64(brook_sin_f64(chosen_366)), one, bitcast<f64>(u64(t_321.x) | (u64(t_321.y) << 32u)));
                chosen_81 = chosen_367;
            } else {
                let t_322 = max(min(brook_index_f64(fma(chosen_366, one, one)), params.table_last_x), 0);
                let t_323 = textureLoad(table, vec2u(u32(t_322), 0u), 0);
                let chosen_368 = fma(chosen_366, chosen_366, -bitcast<f64>(u64(t_323.x) | (u64(t_323.y) << 32u)));
                chosen_81 = chosen_368;
            }
            let chosen_369 = chosen_81;
            chosen_82 = zero;
            if chosen_369 < 1.0lf {
                let t_324 = u32(max(min(brook_index_f64(chosen_369), params.table_last_x), 0));
                let t_325 = textureLoad(table, vec2u(t_324, 0u), 0);
                let chosen_370 = fma(brook_opaque_f64(brook_sin_f64(chosen_369)), one, bitcast<f64>(u64(t_325.x) | (u64(t_325.y) << 32u)));
                chosen_82 = chosen_370;
            } else {
                let t_326 = max(min(brook_index_f64(fma(chosen_369, one, one)), params.table_last_x), 0);
                let t_327 = textureLoad(table, vec2u(u32(t_326), 0u), 0);
                let chosen_371 = fma(chosen_369, chosen_369, -bitcast<f64>(u64(t_327.x) | (u64(t_327.y) << 32u)));
                chosen_82 = chosen_371;
            }
            let chosen_372 = chosen_82;
            chosen_83 = zero;
            if chosen_372 < 1.0lf {
                let t_328 = u32(max(min(brook_index_f64(chosen_372), params.table_last_x), 0));
                let t_329 = textureLoad(table, vec2u(t_328, 0u), 0);
                let chosen_373 = fma(brook_opaque_f64(brook_sin_f64(chosen_372)), one, bitcast<f64>(u64(t_329.x) | (u64(t_329.y) << 32u)));
                chosen_83 = chosen_373;
            } else {
                let t_330 = max(min(brook_index_f64(fma(chosen_372, one, one)), params.table_last_x), 0);
                let t_331 = textureLoad(table, vec2u(u32(t_330), 0u), 0);
                let chosen_374 = fma(chosen_372, chosen_372, -bitcast<f64>(u64(t_331.x) | (u64(t_331.y) << 32u)));
                chosen_83 = chosen_374;
            }
            let chosen_375 = chosen_83;
            chosen_84 = zero;
            if chosen_375 < 1.0lf {
                let t_332 = u32(max(min(brook_index_f64(chosen_375), params.table_last_x), 0));
                let t_333 = textureLoad(table, vec2u(t_332, 0u), 0);
                let chosen_376 = fma(brook_opaque_f64(brook_sin_f64(chosen_375)), one, bitcast<f64>(u64(t_333.x) | (u64(t_333.y) << 32u)));
                chosen_84 = chosen_376;
            } else {
                let t_334 = max(min(brook_index_f64(fma(chosen_375, one, one)), params.table_last_x), 0);
                let t_335 = textureLoad(table, vec2u(u32(t_334), 0u), 0);
                let chosen_377 = fma(chosen_375, chosen_375, -bitcast<f64>(u64(t_335.x) | (u64(t_335.y) << 32u)));
                chosen_84 = chosen_377;
            }
            let chosen_378 = chosen_84;
            chosen_85 = zero;
            if chosen_378 < 1.0lf {
                let t_336 = u32(max(min(brook_index_f64(chosen_378), params.table_last_x), 0));
                let t_337 = textureLoad(table, vec2u(t_336, 0u), 0);
                let chosen_379 = fma(brook_opaque_f64(brook_sin_f64(chosen_378)), one, bitcast<f64>(u64(t_337.x) | (u64(t_337.y) << 32u)));
                chosen_85 = chosen_379;
            } else {
                let t_338 = max(min(brook_index_f64(fma(chosen_378, one, one)), params.table_last_x), 0);
                let t_339 = textureLoad(table, vec2u(u32(t_338), 0u), 0);
                let chosen_380 = fma(chosen_378, chosen_378, -bitcast<f64>(u64(t_339.x) | (u64(t_339.y) << 32u)));
                chosen_85 = chosen_380;
            }
            let chosen_381 = chosen_85;
            chosen_86 = zero;
            if chosen_381 < 1.0lf {
                let t_340 = u32(max(min(brook_index_f64(chosen_381), params.table_last_x), 0));
                let t_341 = textureLoad(table, vec2u(t_340, 0u), 0);
                let chosen_382 = fma(brook_opaque_f64(brook_sin_f64(chosen_381)), one, bitcast<f64>(u64(t_341.x) | (u64(t_341.y) << 32u)));
                chosen_86 = chosen_382;
            } else {
                let t_342 = max(min(brook_index_f64(fma(chosen_381, one, one)), params.table_last_x), 0);
                let t_343 = textureLoad(table, vec2u(u32(t_342), 0u), 0);
                let chosen_383 = fma(chosen_381, chosen_381, -bitcast<f64>(u64(t_343.x) | (u64(t_343.y) << 32u)));
                chosen_86 = chosen_383;
            }
            let chosen_384 = chosen_86;
            chosen_87 = zero;
            if chosen_384 < 1.0lf {
                let t_344 = u32(max(min(brook_index_f64(chosen_384), params.table_last_x), 0));
                let t_345 = textureLoad(table, vec2u(t_344, 0u), 0);
                let chosen_385 = fma(brook_opaque_f64(brook_sin_f64(chosen_384)), one, bitcast<f64>(u64(t_345.x) | (u64(t_345.y) << 32u)));
                chosen_87 = chosen_385;
            } else {
                let t_346 = max(min(brook_index_f64(fma(chosen_384, one, one)), params.table_last_x), 0);
                let t_347 = textureLoad(table, vec2u(u32(t_346), 0u), 0);
                let chosen_386 = fma(chosen_384, chosen_384, -bitcast<f64>(u64(t_347.x) | (u64(t_347.y) << 32u)));
                chosen_87 = chosen_386;
            }
            let chosen_387 = chosen_87;
            chosen_88 = zero;
            if chosen_387 < 1.0lf {
                let t_348 = u32(max(min(brook_index_f64(chosen_387), params.table_last_x), 0));
                let t_349 = textureLoad(table, vec2u(t_348, 0u), 0);
                let chosen_388 = fma(brook_opaque_f64(brook_sin_f64(chosen_387)), one, bitcast<f64>(u64(t_349.x) | (u64(t_349.y) << 32u)));
                chosen_88 = chosen_388;
            } else {
                let t_350 = max(min(brook_index_f64(fma(chosen_387, one, one)), params.table_last_x), 0);
                let t_351 = textureLoad(table, vec2u(u32(t_350), 0u), 0);
                let chosen_389 = fma(chosen_387, chosen_387, -bitcast<f64>(u64(t_351.x) | (u64(t_351.y) << 32u)));
                chosen_88 = chosen_389;
            }
            let chosen_390 = chosen_88;
            chosen_89 = zero;
            if chosen_390 < 1.0lf {
                let t_352 = u32(max(min(brook_index_f64(chosen_390), params.table_last_x), 0));
                let t_353 = textureLoad(table, vec2u(t_352, 0u), 0);
                let chosen_391 = fma(brook_opaque_f64(brook_sin_f64(chosen_390)), one, bitcast<f64>(u64(t_353.x) | (u64(t_353.y) << 32u)));
                chosen_89 = chosen_391;
            } else {
                let t_354 = max(min(brook_index_f64(fma(chosen_390, one, one)), params.table_last_x), 0);
                let t_355 = textureLoad(table, vec2u(u32(t_354), 0u), 0);
                let chosen_392 = fma(chosen_390, chosen_390, -bitcast<f64>(u64(t_355.x) | (u64(t_355.y) << 32u)));
                chosen_89 = chosen_392;
            }
            let chosen_393 = chosen_89;
            chosen_90 = zero;
            if chosen_393 < 1.0lf {
                let t_356 = u32(max(min(brook_index_f64(chosen_393), params.table_last_x), 0));
                let t_357 = textureLoad(table, vec2u(t_356, 0u), 0);
                let chosen_394 = fma(brook_opaque_f64(brook_sin_f64(chosen_393)), one, bitcast<f64>(u64(t_357.x) | (u64(t_357.y) << 32u)));
                chosen_90 = chosen_394;
            } else {
                let t_358 = max(min(brook_index_f64(fma(chosen_393, one, one)), params.table_last_x), 0);
                let t_359 = textureLoad(table, vec2u(u32(t_358), 0u), 0);
                let chosen_395 = fma(chosen_393, chosen_393, -bitcast<f64>(u64(t_359.x) | (u64(t_359.y) << 32u)));
                chosen_90 = chosen_395;
            }
            let chosen_396 = chosen_90;
            chosen_91 = zero;
            if chosen_396 < 1.0lf {
                let t_360 = u32(max(min(brook_index_f64(chosen_396), params.table_last_x), 0));
                let t_361 = textureLoad(table, vec2u(t_360, 0u), 0);
                let chosen_397 = fma(brook_opaque_f64(brook_sin_f64(chosen_396)), one, bitcast<f64>(u64(t_361.x) | (u64(t_361.y) << 32u)));
                chosen_91 = chosen_397;
            } else {
                let t_362 = max(min(brook_index_f64(fma(chosen_396, one, one)), params.table_last_x), 0);
                let t_363 = textureLoad(table, vec2u(u32(t_362), 0u), 0);
                let chosen_398 = fma(chosen_396, chosen_396, -bitcast<f64>(u64(t_363.x) | (u64(t_363.y) << 32u)));
                chosen_91 = chosen_398;
            }
            let chosen_399 = chosen_91;
            chosen_92 = zero;
            if chosen_399 < 1.0lf {
                let t_364 = u32(max(min(brook_index_f64(chosen_399), params.table_last_x), 0));
                let t_365 = textureLoad(table, vec2u(t_364, 0u), 0);
                let chosen_400 = fma(brook_opaque_f64(brook_sin_f64(chosen_399)), one, bitcast<f64>(u64(t_365.x) | (u64(t_365.y) << 32u)));
                chosen_92 = chosen_400;
            } else {
                let t_366 = max(min(brook_index_f64(fma(chosen_399, one, one)), params.table_last_x), 0);
                let t_367 = textureLoad(table, vec2u(u32(t_366), 0u), 0);
                let chosen_401 = fma(chosen_399, chosen_399, -bitcast<f64>(u64(t_367.x) | (u64(t_367.y) << 32u)));
                chosen_92 = chosen_401;
            }
            let chosen_402 = chosen_92;
            chosen_93 = zero;
            if chosen_402 < 1.0lf {
                let t_368 = u32(max(min(brook_index_f64(chosen_402), params.table_last_x), 0));
                let t_369 = textureLoad(table, vec2u(t_368, 0u), 0);
                let chosen_403 = fma(brook_opaque_f64(brook_sin_f64(chosen_402)), one, bitcast<f64>(u64(t_369.x) | (u64(t_369.y) << 32u)));
                chosen_93 = chosen_403;
            } else {
                let t_370 = max(min(brook_index_f64(fma(chosen_402, one, one)), params.table_last_x), 0);
                let t_371 = textureLoad(table, vec2u(u32(t_370), 0u), 0);
                let chosen_404 = fma(chosen_402, chosen_402, -bitcast<f64>(u64(t_371.x) | (u64(t_371.y) << 32u)));
                chosen_93 = chosen_404;
            }
            let chosen_405 = chosen_93;
            chosen_94 = zero;
            if chosen_405 < 1.0lf {
                let t_372 = u32(max(min(brook_index_f64(chosen_405), params.table_last_x), 0));
                let t_373 = textureLoad(table, vec2u(t_372, 0u), 0);
                let chosen_406 = fma(brook_opaque_f64(brook_sin_f64(chosen_405)), one, bitcast<f64>(u64(t_373.x) | (u64(t_373.y) << 32u)));
                chosen_94 = chosen_406;
            } else {
                let t_374 = max(min(brook_index_f64(fma(chosen_405, one, one)), params.table_last_x), 0);
                let t_375 = textureLoad(table, vec2u(u32(t_374), 0u), 0);
                let chosen_407 = fma(chosen_405, chosen_405, -bitcast<f64>(u64(t_375.x) | (u64(t_375.y) << 32u)));
                chosen_94 = chosen_407;
            }
            let chosen_408 = chosen_94;
            chosen_95 = zero;
            if chosen_408 < 1.0lf {
                let t_376 = u32(max(min(brook_index_f64(chosen_408), params.table_last_x), 0));
                let t_377 = textureLoad(table, vec2u(t_376, 0u), 0);
                let chosen_409 = fma(brook_opaque_f64(brook_sin_f64(chosen_408)), one, bitcast<f64>(u64(t_377.x) | (u64(t_377.y) << 32u)));
                chosen_95 = chosen_409;
            } else {
                let t_378 = max(min(brook_index_f64(fma(chosen_408, one, one)), params.table_last_x), 0);
                let t_379 = textureLoad(table, vec2u(u32(t_378), 0u), 0);
                let chosen_410 = fma(chosen_408, chosen_408, -bitcast<f64>(u64(t_379.x) | (u64(t_379.y) << 32u)));
                chosen_95 = chosen_410;
            }
            let chosen_411 = chosen_95;
            chosen_96 = zero;
            if chosen_411 < 1.0lf {
                let t_380 = u32(max(min(brook_index_f64(chosen_411), params.table_last_x), 0));
                let t_381 = textureLoad(table, vec2u(t_380, 0u), 0);
                let chosen_412 = fma(brook_opaque_f64(brook_sin_f64(chosen_411)), one, bitcast<f64>(u64(t_381.x) | (u64(t_381.y) << 32u)));
                chosen_96 = chosen_412;
            } else {
                let t_382 = max(min(brook_index_f64(fma(chosen_411, one, one)), params.table_last_x), 0);
                let t_383 = textureLoad(table, vec2u(u32(t_382), 0u), 0);
                let chosen_413 = fma(chosen_411, chosen_411, -bitcast<f64>(u64(t_383.x) | (u64(t_383.y) << 32u)));
                chosen_96 = chosen_413;
            }
            let chosen_414 = chosen_96;
            chosen_97 = zero;
            if chosen_414 < 1.0lf {
                let t_384 = u32(max(min(brook_index_f64(chosen_414), params.table_last_x), 0));
                let t_385 = textureLoad(table, vec2u(t_384, 0u), 0);
                let chosen_415 = fma(brook_opaque_f64(brook_sin_f64(chosen_414)), one, bitcast<f64>(u64(t_385.x) | (u64(t_385.y) << 32u)));
                chosen_97 = chosen_415;
            } else {
                let t_386 = max(min(brook_index_f64(fma(chosen_414, one, one)), params.table_last_x), 0);
                let t_387 = textureLoad(table, vec2u(u32(t_386), 0u), 0);
                let chosen_416 = fma(chosen_414, chosen_414, -bitcast<f64>(u64(t_387.x) | (u64(t_387.y) << 32u)));
                chosen_97 = chosen_416;
            }
            let chosen_417 = chosen_97;
            chosen_98 = zero;
            if chosen_417 < 1.0lf {
                let t_388 = u32(max(min(brook_index_f64(chosen_417), params.table_last_x), 0));
                let t_389 = textureLoad(table, vec2u(t_388, 0u), 0);
                let chosen_418 = fma(brook_opaque_f64(brook_sin_f64(chosen_417)), one, bitcast<f64>(u64(t_389.x) | (u64(t_389.y) << 32u)));
                chosen_98 = chosen_418;
            } else {
                let t_390 = max(min(brook_index_f64(fma(chosen_417, one, one)), params.table_last_x), 0);
                let t_391 = textureLoad(table, vec2u(u32(t_390), 0u), 0);
                let chosen_419 = fma(chosen_417, chosen_417, -bitcast<f64>(u64(t_391.x) | (u64(t_391.y) << 32u)));
                chosen_98 = chosen_419;
            }
            let chosen_420 = chosen_98;
            chosen_99 = zero;
            if chosen_420 < 1.0lf {
                let t_392 = u32(max(min(brook_index_f64(chosen_420), params.table_last_x), 0));
                let t_393 = textureLoad(table, vec2u(t_392, 0u), 0);
                let chosen_421 = fma(brook_opaque_f64(brook_sin_f64(chosen_420)), one, bitcast<f64>(u64(t_393.x) | (u64(t_393.y) << 32u)));
                chosen_99 = chosen_421;
            } else {
                let t_394 = max(min(brook_index_f64(fma(chosen_420, one, one)), params.table_last_x), 0);
                let t_395 = textureLoad(table, vec2u(u32(t_394), 0u), 0);
                let chosen_422 = fma(chosen_420, chosen_420, -bitcast<f64>(u64(t_395.x) | (u64(t_395.y) << 32u)));
                chosen_99 = chosen_422;
            }
            let chosen_423 = chosen_99;
            chosen_100 = zero;
            if chosen_423 < 1.0lf {
                let t_396 = u32(max(min(brook_index_f64(chosen_423), params.table_last_x), 0));
                let t_397 = textureLoad(table, vec2u(t_396, 0u), 0);
                let chosen_424 = fma(brook_opaque_f64(brook_sin_f64(chosen_423)), one, bitcast<f64>(u64(t_397.x) | (u64(t_397.y) << 32u)));
                chosen_100 = chosen_424;
            } else {
                let t_398 = max(min(brook_index_f64(fma(chosen_423, one, one)), params.table_last_x), 0);
                let t_399 = textureLoad(table, vec2u(u32(t_398), 0u), 0);
                let chosen_425 = fma(chosen_423, chosen_423, -bitcast<f64>(u64(t_399.x) | (u64(t_399.y) << 32u)));
                chosen_100 = chosen_425;
            }
            let chosen_426 = chosen_100;
            chosen_101 = zero;
            if chosen_426 < 1.0lf {
                let t_400 = u32(max(min(brook_index_f64(chosen_426), params.table_last_x), 0));
                let t_401 = textureLoad(table, vec2u(t_400, 0u), 0);
                let chosen_427 = fma(brook_opaque_f64(brook_sin_f64(chosen_426)), one, bitcast<f64>(u64(t_401.x) | (u64(t_401.y) << 32u)));
                chosen_101 = chosen_427;
            } else {
                let t_402 = max(min(brook_index_f64(fma(chosen_426, one, one)), params.table_last_x), 0);
                let t_403 = textureLoad(table, vec2u(u32(t_402), 0u), 0);
                let chosen_428 = fma(chosen_426, chosen_426, -bitcast<f64>(u64(t_403.x) | (u64(t_403.y) << 32u)));
                chosen_101 = chosen_428;
            }
            let chosen_429 = chosen_101;
            chosen_102 = zero;
            if chosen_429 < 1.0lf {
                let t_404 = u32(max(min(brook_index_f64(chosen_429), params.table_last_x), 0));
                let t_405 = textureLoad(table, vec2u(t_404, 0u), 0);
                let chosen_430 = fma(brook_opaque_f64(brook_sin_f64(chosen_429)), one, bitcast<f64>(u64(t_405.x) | (u64(t_405.y) << 32u)));
                chosen_102 = chosen_430;
            } else {
                let t_406 = max(min(brook_index_f64(fma(chosen_429, one, one)), params.table_last_x), 0);
                let t_407 = textureLoad(table, vec2u(u32(t_406), 0u), 0);
                let chosen_431 = fma(chosen_429, chosen_429, -bitcast<f64>(u64(t_407.x) | (u64(t_407.y) << 32u)));
                chosen_102 = chosen_431;
            }
            let chosen_432 = chosen_102;
            chosen_103 = zero;
            if chosen_432 < 1.0lf {
                let t_408 = u32(max(min(brook_index_f64(chosen_432), params.table_last_x), 0));
                let t_409 = textureLoad(table, vec2u(t_408, 0u), 0);
                let chosen_433 = fma(brook_opaque_f64(brook_sin_f64(chosen_432)), one, bitcast<f64>(u64(t_409.x) | (u64(t_409.y) << 32u)));
                chosen_103 = chosen_433;
            } else {
                let t_410 = max(min(brook_index_f64(fma(chosen_432, one, one)), params.table_last_x), 0);
                let t_411 = textureLoad(table, vec2u(u32(t_410), 0u), 0);
                let chosen_434 = fma(chosen_432, chosen_432, -bitcast<f64>(u64(t_411.x) | (u64(t_411.y) << 32u)));
                chosen_103 = chosen_434;
            }
            let chosen_435 = chosen_103;
            chosen_104 = zero;
            if chosen_435 < 1.0lf {
                let t_412 = u32(max(min(brook_index_f64(chosen_435), params.table_last_x), 0));
                let t_413 = textureLoad(table, vec2u(t_412, 0u), 0);
                let chosen_436 = fma(brook_opaque_f64(brook_sin_f64(chosen_435)), one, bitcast<f64>(u64(t_413.x) | (u64(t_413.y) << 32u)));
                chosen_104 = chosen_436;
            } else {
                let t_414 = max(min(brook_index_f64(fma(chosen_435, one, one)), params.table_last_x), 0);
                let t_415 = textureLoad(table, vec2u(u32(t_414), 0u), 0);
                let chosen_437 = fma(chosen_435, chosen_435, -bitcast<f64>(u64(t_415.x) | (u64(t_415.y) << 32u)));
                chosen_104 = chosen_437;
            }
            let chosen_438 = chosen_104;
            chosen_105 = zero;
            if chosen_438 < 1.0lf {
                let t_416 = u32(max(min(brook_index_f64(chosen_438), params.table_last_x), 0));
                let t_417 = textureLoad(table, vec2u(t_416, 0u), 0);
                let chosen_439 = fma(brook_opaque_f64(brook_sin_f64(chosen_438)), one, bitcast<f64>(u64(t_417.x) | (u64(t_417.y) << 32u)));
                chosen_105 = chosen_439;
            } else {
                let t_418 = max(min(brook_index_f64(fma(chosen_438, one, one)), params.table_last_x), 0);
                let t_419 = textureLoad(table, vec2u(u32(t_418), 0u), 0);
                let chosen_440 = fma(chosen_438, chosen_438, -bitcast<f64>(u64(t_419.x) | (u64(t_419.y) << 32u)));
                chosen_105 = chosen_440;
            }
            let chosen_441 = chosen_105;
            chosen_106 = zero;
            if chosen_441 < 1.0lf {
                let t_420 = u32(max(min(brook_index_f64(chosen_441), params.table_last_x), 0));
                let t_421 = textureLoad(table, vec2u(t_420, 0u), 0);
                let chosen_442 = fma(brook_opaque_f64(brook_sin_f64(chosen_441)), one, bitcast<f64>(u64(t_421.x) | (u64(t_421.y) << 32u)));
                chosen_106 = chosen_442;
            } else {
                let t_422 = max(min(brook_index_f64(fma(chosen_441, one, one)), params.table_last_x), 0);
                let t_423 = textureLoad(table, vec2u(u32(t_422), 0u), 0);
                let chosen_443 = fma(chosen_441, chosen_441, -bitcast<f64>(u64(t_423.x) | (u64(t_423.y) << 32u)));
                chosen_106 = chosen_443;
            }
            let chosen_444 = chosen_106;
            chosen_107 = zero;
            if chosen_444 < 1.0lf {
                let t_424 = u32(max(min(brook_index_f64(chosen_444), params.table_last_x), 0));
                let t_425 = textureLoad(table, vec2u(t_424, 0u), 0);
                let chosen_445 = fma(brook_opaque_f64(brook_sin_f64(chosen_444)), one, bitcast<f64>(u64(t_425.x) | (u64(t_425.y) << 32u)));
                chosen_107 = chosen_445;
            } else {
                let t_426 = max(min(brook_index_f64(fma(chosen_444, one, one)), params.table_last_x), 0);
                let t_427 = textureLoad(table, vec2u(u32(t_426), 0u), 0);
                let chosen_446 = fma(chosen_444, chosen_444, -bitcast<f64>(u64(t_427.x) | (u64(t_427.y) << 32u)));
                chosen_107 = chosen_446;
            }
            let chosen_447 = chosen_107;
            chosen_108 = zero;
            if chosen_447 < 1.0lf {
                let t_428 = u32(max(min(brook_index_f64(chosen_447), params.table_last_x), 0));
                let t_429 = textureLoad(table, vec2u(t_428, 0u), 0);
                let chosen_448 = fma(brook_opaque_f64(brook_sin_f64(chosen_447)), one, bitcast<f64>(u64(t_429.x) | (u64(t_429.y) << 32u)));
                chosen_108 = chosen_448;
            } else {
                let t_430 = max(min(brook_index_f64(fma(chosen_447, one, one)), params.table_last_x), 0);
                let t_431 = textureLoad(table, vec2u(u32(t_430), 0u), 0);
                let chosen_449 = fma(chosen_447, chosen_447, -bitcast<f64>(u64(t_431.x) | (u64(t_431.y) << 32u)));
                chosen_108 = chosen_449;
            }
            let chosen_450 = chosen_108;
            chosen_109 = zero;
            if chosen_450 < 1.0lf {
                let t_432 = u32(max(min(brook_index_f64(chosen_450), params.table_last_x), 0));
                let t_433 = textureLoad(table, vec2u(t_432, 0u), 0);
                let chosen_451 = fma(brook_opaque_f64(brook_sin_f64(chosen_450)), one, bitcast<f64>(u64(t_433.x) | (u64(t_433.y) << 32u)));
                chosen_109 = chosen_451;
            } else {
                let t_434 = max(min(brook_index_f64(fma(chosen_450, one, one)), params.table_last_x), 0);
                let t_435 = textureLoad(table, vec2u(u32(t_434), 0u), 0);
                let chosen_452 = fma(chosen_450, chosen_450, -bitcast<f64>(u64(t_435.x) | (u64(t_435.y) << 32u)));
                chosen_109 = chosen_452;
            }
            let chosen_453 = chosen_109;
            chosen_110 = zero;
            if chosen_453 < 1.0lf {
                let t_436 = u32(max(min(brook_index_f64(chosen_453), params.table_last_x), 0));
                let t_437 = textureLoad(table, vec2u(t_436, 0u), 0);
                let chosen_454 = fma(brook_opaque_f64(brook_sin_f64(chosen_453)), one, bitcast<f64>(u64(t_437.x) | (u64(t_437.y) << 32u)));
                chosen_110 = chosen_454;
            } else {
                let t_438 = max(min(brook_index_f64(fma(chosen_453, one, one)), params.table_last_x), 0);
                let t_439 = textureLoad(table, vec2u(u32(t_438), 0u), 0);
                let chosen_455 = fma(chosen_453, chosen_453, -bitcast<f64>(u64(t_439.x) | (u64(t_439.y) << 32u)));
                chosen_110 = chosen_455;
            }
            let chosen_456 = chosen_110;
            chosen_111 = zero;
            if chosen_456 < 1.0lf {
                let t_440 = u32(max(min(brook_index_f64(chosen_456), params.table_last_x), 0));
                let t_441 = textureLoad(table, vec2u(t_440, 0u), 0);
                let chosen_457 = fma(brook_opaque_f64(brook_sin_f64(chosen_456)), one, bitcast<f64>(u64(t_441.x) | (u64(t_441.y) << 32u)));
                chosen_111 = chosen_457;
            } else {
                let t_442 = max(min(brook_index_f64(fma(chosen_456, one, one)), params.table_last_x), 0);
                let t_443 = textureLoad(table, vec2u(u32(t_442), 0u), 0);
                let chosen_458 = fma(chosen_456, chosen_456, -bitcast<f64>(u64(t_443.x) | (u64(t_443.y) << 32u)));
                chosen_111 = chosen_458;
            }
            let chosen_459 = chosen_111;
            chosen_112 = zero;
            if chosen_459 < 1.0lf {
                let t_444 = u32(max(min(brook_index_f64(chosen_459), params.table_last_x), 0));
                let t_445 = textureLoad(table, vec2u(t_444, 0u), 0);
                let chosen_460 = fma(brook_opaque_f64(brook_sin_f64(chosen_459)), one, bitcast<f64>(u64(t_445.x) | (u64(t_445.y) << 32u)));
                chosen_112 = chosen_460;
            } else {
                let t_446 = max(min(brook_index_f64(fma(chosen_459, one, one)), params.table_last_x), 0);
                let t_447 = textureLoad(table, vec2u(u32(t_446), 0u), 0);
                let chosen_461 = fma(chosen_459, chosen_459, -bitcast<f64>(u64(t_447.x) | (u64(t_447.y) << 32u)));
                chosen_112 = chosen_461;
            }
            let chosen_462 = chosen_112;
            chosen_113 = zero;
            if chosen_462 < 1.0lf {
                let t_448 = u32(max(min(brook_index_f64(chosen_462), params.table_last_x), 0));
                let t_449 = textureLoad(table, vec2u(t_448, 0u), 0);
                let chosen_463 = fma(brook_opaque_f64(brook_sin_f64(chosen_462)), one, bitcast<f64>(u64(t_449.x) | (u64(t_449.y) << 32u)));
                chosen_113 = chosen_463;
            } else {
                let t_450 = max(min(brook_index_f64(fma(chosen_462, one, one)), params.table_last_x), 0);
                let t_451 = textureLoad(table, vec2u(u32(t_450), 0u), 0);
                let chosen_464 = fma(chosen_462, chosen_462, -bitcast<f64>(u64(t_451.x) | (u64(t_451.y) << 32u)));
                chosen_113 = chosen_464;
            }
            let chosen_465 = chosen_113;
            chosen_114 = zero;
            if chosen_465 < 1.0lf {
                let t_452 = u32(max(min(brook_index_f64(chosen_465), params.table_last_x), 0));
                let t_453 = textureLoad(table, vec2u(t_452, 0u), 0);
                let chosen_466 = fma(brook_opaque_f64(brook_sin_f64(chosen_465)), one, bitcast<f64>(u64(t_453.x) | (u64(t_453.y) << 32u)));
                chosen_114 = chosen_466;
            } else {
                let t_454 = max(min(brook_index_f64(fma(chosen_465, one, one)), params.table_last_x), 0);
                let t_455 = textureLoad(table, vec2u(u32(t_454), 0u), 0);
                let chosen_467 = fma(chosen_465, chosen_465, -bitcast<f64>(u64(t_455.x) | (u64(t_455.y) << 32u)));
                chosen_114 = chosen_467;
            }
            let chosen_468 = chosen_114;
            chosen_115 = zero;
            if chosen_468 < 1.0lf {
                let t_456 = u32(max(min(brook_index_f64(chosen_468), params.table_last_x), 0));
                let t_457 = textureLoad(table, vec2u(t_456, 0u), 0);
                let chosen_469 = fma(brook_opaque_f64(brook_sin_f64(chosen_468)), one, bitcast<f64>(u64(t_457.x) | (u64(t_457.y) << 32u)));
                chosen_115 = chosen_469;
            } else {
                let t_458 = max(min(brook_index_f64(fma(chosen_468, one, one)), params.table_last_x), 0);
                let t_459 = textureLoad(table, vec2u(u32(t_458), 0u), 0);
                let chosen_470 = fma(chosen_468, chosen_468, -bitcast<f64>(u64(t_459.x) | (u64(t_459.y) << 32u)));
                chosen_115 = chosen_470;
            }
            let chosen_471 = chosen_115;
            chosen_116 = zero;
            if chosen_471 < 1.0lf {
                let t_460 = u32(max(min(brook_index_f64(chosen_471), params.table_last_x), 0));
                let t_461 = textureLoad(table, vec2u(t_460, 0u), 0);
                let chosen_472 = fma(brook_opaque_f64(brook_sin_f64(chosen_471)), one, bitcast<f64>(u64(t_461.x) | (u64(t_461.y) << 32u)));
                chosen_116 = chosen_472;
            } else {
                let t_462 = max(min(brook_index_f64(fma(chosen_471, one, one)), params.table_last_x), 0);
                let t_463 = textureLoad(table, vec2u(u32(t_462), 0u), 0);
                let chosen_473 = fma(chosen_471, chosen_471, -bitcast<f64>(u64(t_463.x) | (u64(t_463.y) << 32u)));
                chosen_116 = chosen_473;
            }
            let chosen_474 = chosen_116;
            chosen_117 = zero;
            if chosen_474 < 1.0lf {
                let t_464 = u32(max(min(brook_index_f64(chosen_474), params.table_last_x), 0));
                let t_465 = textureLoad(table, vec2u(t_464, 0u), 0);
                let chosen_475 = fma(brook_opaque_f64(brook_sin_f64(chosen_474)), one, bitcast<f64>(u64(t_465.x) | (u64(t_465.y) << 32u)));
                chosen_117 = chosen_475;
            } else {
                let t_466 = max(min(brook_index_f64(fma(chosen_474, one, one)), params.table_last_x), 0);
                let t_467 = textureLoad(table, vec2u(u32(t_466), 0u), 0);
                let chosen_476 = fma(chosen_474, chosen_474, -bitcast<f64>(u64(t_467.x) | (u64(t_467.y) << 32u)));
                chosen_117 = chosen_476;
            }
            let chosen_477 = chosen_117;
            chosen_118 = zero;
            if chosen_477 < 1.0lf {
                let t_468 = u32(max(min(brook_index_f64(chosen_477), params.table_last_x), 0));
                let t_469 = textureLoad(table, vec2u(t_468, 0u), 0);
                let chosen_478 = fma(brook_opaque_f64(brook_sin_f64(chosen_477)), one, bitcast<f64>(u64(t_469.x) | (u64(t_469.y) << 32u)));
                chosen_118 = chosen_478;
            } else {
                let t_470 = max(min(brook_index_f64(fma(chosen_477, one, one)), params.table_last_x), 0);
                let t_471 = textureLoad(table, vec2u(u32(t_470), 0u), 0);
                let chosen_479 = fma(chosen_477, chosen_477, -bitcast<f64>(u64(t_471.x) | (u64(t_471.y) << 32u)));
                chosen_118 = chosen_479;
            }
            let chosen_480 = chosen_118;
            chosen_119 = zero;
            if chosen_480 < 1.0lf {
                let t_472 = u32(max(min(brook_index_f64(chosen_480), params.table_last_x), 0));
                let t_473 = textureLoad(table, vec2u(t_472, 0u), 0);
                let chosen_481 = fma(brook_opaque_f64(brook_sin_f64(chosen_480)), one, bitcast<f64>(u64(t_473.x) | (u64(t_473.y) << 32u)));
                chosen_119 = chosen_481;
            } else {
                let t_474 = max(min(brook_index_f64(fma(chosen_480, one, one)), params.table_last_x), 0);
                let t_475 = textureLoad(table, vec2u(u32(t_474), 0u), 0);
                let chosen_482 = fma(chosen_480, chosen_480, -bitcast<f64>(u64(t_475.x) | (u64(t_475.y) << 32u)));
                chosen_119 = chosen_482;
            }
            let chosen_483 = chosen_119;
            chosen_120 = zero;
            if chosen_483 < 1.0lf {
                let t_476 = u32(max(min(brook_index_f64(chosen_483), params.table_last_x), 0));
                let t_477 = textureLoad(table, vec2u(t_476, 0u), 0);
                let chosen_484 = fma(brook_opaque_f64(brook_sin_f64(chosen_483)), one, bitcast<f64>(u64(t_477.x) | (u64(t_477.y) << 32u)));
                chosen_120 = chosen_484;
            } else {
                let t_478 = max(min(brook_index_f64(fma(chosen_483, one, one)), params.table_last_x), 0);
                let t_479 = textureLoad(table, vec2u(u32(t_478), 0u), 0);
                let chosen_485 = fma(chosen_483, chosen_483, -bitcast<f64>(u64(t_479.x) | (u64(t_479.y) << 32u)));
                chosen_120 = chosen_485;
            }
            let chosen_486 = chosen_120;
            chosen_121 = zero;
            if chosen_486 < 1.0lf {
                let t_480 = u32(max(min(brook_index_f64(chosen_486), params.table_last_x), 0));
                let t_481 = textureLoad(table, vec2u(t_480, 0u), 0);
                let chosen_487 = fma(brook_opaque_f64(brook_sin_f64(chosen_486)), one, bitcast<f64>(u64(t_481.x) | (u64(t_481.y) << 32u)));
                chosen_121 = chosen_487;
            } else {
                let t_482 = max(min(brook_index_f64(fma(chosen_486, one, one)), params.table_last_x), 0);
                let t_483 = textureLoad(table, vec2u(u32(t_482), 0u), 0);
                let chosen_488 = fma(chosen_486, chosen_486, -bitcast<f64>(u64(t_483.x) | (u64(t_483.y) << 32u)));
                chosen_121 = chosen_488;
            }
            let chosen_489 = chosen_121;
            chosen_122 = zero;
            if chosen_489 < 1.0lf {
                let t_484 = u32(max(min(brook_index_f64(chosen_489), params.table_last_x), 0));
                let t_485 = textureLoad(table, vec2u(t_484, 0u), 0);
                let chosen_490 = fma(brook_opaque_f64(brook_sin_f64(chosen_489)), one, bitcast<f64>(u64(t_485.x) | (u64(t_485.y) << 32u)));
                chosen_122 = chosen_490;
            } else {
                let t_486 = max(min(brook_index_f64(fma(chosen_489, one, one)), params.table_last_x), 0);
                let t_487 = textureLoad(table, vec2u(u32(t_486), 0u), 0);
                let chosen_491 = fma(chosen_489, chosen_489, -bitcast<f64>(u64(t_487.x) | (u64(t_487.y) << 32u)));
                chosen_122 = chosen_491;
            }
            let chosen_492 = chosen_122;
            chosen_123 = zero;
            if chosen_492 < 1.0lf {
                let t_488 = u32(max(min(brook_index_f64(chosen_492), params.table_last_x), 0));
                let t_489 = textureLoad(table, vec2u(t_488, 0u), 0);
                let chosen_493 = fma(brook_opaque_f64(brook_sin_f64(chosen_492)), one, bitcast<f64>(u64(t_489.x) | (u64(t_489.y) << 32u)));
                chosen_123 = chosen_493;
            } else {
                let t_490 = max(min(brook_index_f64(fma(chosen_492, one, one)), params.table_last_x), 0);
                let t_491 = textureLoad(table, vec2u(u32(t_490), 0u), 0);
                let chosen_494 = fma(chosen_492, chosen_492, -bitcast<f64>(u64(t_491.x) | (u64(t_491.y) << 32u)));
                chosen_123 = chosen_494;
            }
            let chosen_495 = chosen_123;
            chosen_124 = zero;
            if chosen_495 < 1.0lf {
                let t_492 = u32(max(min(brook_index_f64(chosen_495), params.table_last_x), 0));
                let t_493 = textureLoad(table, vec2u(t_492, 0u), 0);
                let chosen_496 = fma(brook_opaque_f64(brook_sin_f64(chosen_495)), one, bitcast<f64>(u64(t_493.x) | (u64(t_493.y) << 32u)));
                chosen_124 = chosen_496;
            } else {
                let t_494 = max(min(brook_index_f64(fma(chosen_495, one, one)), params.table_last_x), 0);
                let t_495 = textureLoad(table, vec2u(u32(t_494), 0u), 0);
                let chosen_497 = fma(chosen_495, chosen_495, -bitcast<f64>(u64(t_495.x) | (u64(t_495.y) << 32u)));
                chosen_124 = chosen_497;
            }
            let chosen_498 = chosen_124;
            chosen_125 = zero;
            if chosen_498 < 1.0lf {
                let t_496 = u32(max(min(brook_index_f64(chosen_498), params.table_last_x), 0));
                let t_497 = textureLoad(table, vec2u(t_496, 0u), 0);
                let chosen_499 = fma(brook_opaque_f64(brook_sin_f64(chosen_498)), one, bitcast<f64>(u64(t_497.x) | (u64(t_497.y) << 32u)));
                chosen_125 = chosen_499;
            } else {
                let t_498 = max(min(brook_index_f64(fma(chosen_498, one, one)), params.table_last_x), 0);
                let t_499 = textureLoad(table, vec2u(u32(t_498), 0u), 0);
                let chosen_500 = fma(chosen_498, chosen_498, -bitcast<f64>(u64(t_499.x) | (u64(t_499.y) << 32u)));
                chosen_125 = chosen_500;
            }
            let chosen_501 = chosen_125;
            chosen_126 = zero;
            if chosen_501 < 1.0lf {
                let t_500 = u32(max(min(brook_index_f64(chosen_501), params.table_last_x), 0));
                let t_501 = textureLoad(table, vec2u(t_500, 0u), 0);
                let chosen_502 = fma(brook_opaque_f64(brook_sin_f64(chosen_501)), one, bitcast<f64>(u64(t_501.x) | (u64(t_501.y) << 32u)));
                chosen_126 = chosen_502;
            } else {
                let t_502 = max(min(brook_index_f64(fma(chosen_501, one, one)), params.table_last_x), 0);
                let t_503 = textureLoad(table, vec2u(u32(t_502), 0u), 0);
                let chosen_503 = fma(chosen_501, chosen_501, -bitcast<f64>(u64(t_503.x) | (u64(t_503.y) << 32u)));
                chosen_126 = chosen_503;
            }
            let chosen_504 = chosen_126;
            chosen_127 = zero;
            if chosen_504 < 1.0lf {
                let t_504 = u32(max(min(brook_index_f64(chosen_504), params.table_last_x), 0));
                let t_505 = textureLoad(table, vec2u(t_504, 0u), 0);
                let chosen_505 = fma(brook_opaque_f64(brook_sin_f64(chosen_504)), one, bitcast<f64>(u64(t_505.x) | (u64(t_505.y) << 32u)));
                chosen_127 = chosen_505;
            } else {
                let t_506 = max(min(brook_index_f64(fma(chosen_504, one, one)), params.table_last_x), 0);
                let t_507 = textureLoad(table, vec2u(u32(t_506), 0u), 0);
                let chosen_506 = fma(chosen_504, chosen_504, -bitcast<f64>(u64(t_507.x) | (u64(t_507.y) << 32u)));
                chosen_127 = chosen_506;
            }
            let chosen_507 = chosen_127;
            chosen_128 = zero;
            if chosen_507 < 1.0lf {
                let t_508 = u32(max(min(brook_index_f64(chosen_507), params.table_last_x), 0));
                let t_509 = textureLoad(table, vec2u(t_508, 0u), 0);
                let chosen_508 = fma(brook_opaque_f64(brook_sin_f64(chosen_507)), one, bitcast<f64>(u64(t_509.x) | (u64(t_509.y) << 32u)));
                chosen_128 = chosen_508;
            } else {
                let t_510 = max(min(brook_index_f64(fma(chosen_507, one, one)), params.table_last_x), 0);
                let t_511 = textureLoad(table, vec2u(u32(t_510), 0u), 0);
                let chosen_509 = fma(chosen_507, chosen_507, -bitcast<f64>(u64(t_511.x) | (u64(t_511.y) << 32u)));
                chosen_128 = chosen_509;
            }
            r = chosen_128;
            i = i_2 + 1;
        }
        colours.colour_0 = vec4u(u32(bitcast<u64>(r) >> 0u), u32(bitcast<u64>(r) >> 32u), 0u, 0u);
        is_written = true;
    }
    if !is_written {
        discard;
    }
    return colours;
}
