//! The code of docs/loading.md.

use crate::on_each_back_end;
use brook::{Context, args};

const SOURCE: &str = "
    kernel void scale(float x<>, out float r<>) { r = FACTOR * x; }
    reduce void sum(float v<>, reduce float total<>) { total += v; }
";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let module = brcc::Loader::new().define("FACTOR", "4").load_str("scale.br", SOURCE)?;
    let x = Context::new()?.stream_from(3, &[1.0f32, 2.0, 3.0])?;
    module.kernel("scale")?.call(args![&x, &x])?;
    let total: f32 = module.kernel("sum")?.reduce(args![&x])?;
    assert_eq!(total, 24.0);
    Ok(())
}

#[test]
fn the_whole_program() {
    main().unwrap();
}

#[test]
fn a_wrong_call() {
    on_each_back_end(|cx| {
        let module = brcc::Loader::new().define("FACTOR", "4").load_str("scale.br", SOURCE)?;
        let x = cx.stream::<f32>(3)?;
        let error = module.kernel("scale")?.call(args![&x]).unwrap_err();
        assert_eq!(error.kind(), brook::ErrorKind::Argument);
        Ok(())
    });
}

#[test]
fn a_struct_with_no_rust_type() {
    on_each_back_end(|cx| {
        let source = "
            typedef struct { float2 position; int hits; } Ball;
            kernel void hit(inout Ball ball<>) { ball.hits += 1; }
        ";
        let hit = brcc::Loader::new().load_str("ball.br", source)?.kernel("hit")?;
        let ball = hit.parameters()[0].element();
        let hits = &ball.members()[1];
        assert_eq!((ball.size(), hits.name(), hits.offset()), (12, "hits", 8));

        let balls = cx.byte_stream(ball, 1)?;
        hit.call(args![&balls])?;
        assert_eq!(balls.to_vec()?[8..], 1i32.to_ne_bytes());
        Ok(())
    });
}
