//! The code of docs/rust.md.

use crate::on_each_back_end;
use brook::wgpu::{self, util::DeviceExt};
use brook::{Context, Domain, ErrorKind, Fixed4, Float2, Options, Runtime, ScatterOp};

mod kernels {
    brook::include_br!("rust_api");
}

#[test]
fn structs_and_constants() {
    on_each_back_end(|cx| {
        let thrown = kernels::Ball { velocity: [1.0, 0.0].into(), ..Default::default() };
        let balls = cx.stream_from(1, &[thrown])?;
        kernels::fall(1.0, &balls, &balls)?;
        assert_eq!(balls.to_vec()?[0].position, Float2::new(1.0, kernels::constants::GRAVITY));
        Ok(())
    });
}

#[test]
fn contexts() -> brook::Result<()> {
    let cx = Context::with_options(Options::default().on(Runtime::Cpu))?;
    assert_eq!(cx.runtime(), Runtime::Cpu);
    Ok(())
}

#[test]
fn streams() {
    on_each_back_end(|cx| {
        let grid = cx.stream::<f32>([2, 3])?; // zeros
        grid.upload(&[1.0, 2.0, 3.0, 4.0, 5.0, 6.0])?;
        let same = grid.clone(); // another handle, not a copy
        kernels::scale(10.0, &grid, &grid)?;
        let mut data = [0.0; 6];
        same.download(&mut data)?;
        assert_eq!(data, [10.0, 20.0, 30.0, 40.0, 50.0, 60.0]);
        Ok(())
    });
}

#[test]
fn views() {
    on_each_back_end(|cx| {
        let grid = cx.stream_from([2, 3], &[1.0, 2.0, 3.0, 4.0, 5.0, 6.0])?;
        let last_column = grid.view([0..2, 2..3])?; // with one axis: slice(2..3)
        kernels::scale(-1.0, &last_column, &last_column)?;
        assert_eq!(grid.to_vec()?, [1.0, 2.0, -3.0, 4.0, 5.0, -6.0]);
        Ok(())
    });
}

#[test]
fn domains() {
    on_each_back_end(|cx| {
        let line = cx.stream_from(4, &[1.0; 4])?;
        kernels::on_domain::scale(Domain::new().offset([1]).size([2]), 7.0, &line, &line)?;
        assert_eq!(line.to_vec()?, [1.0, 7.0, 7.0, 1.0]);
        Ok(())
    });
}

#[test]
fn iterators() {
    on_each_back_end(|cx| {
        assert_eq!(cx.iter(4, 0.0, 1.0)?.to_vec()?, [0.0, 0.25, 0.5, 0.75]);
        let plane = cx.iter([2, 4], Float2::splat(0.0), Float2::new(4.0, 2.0))?;
        assert_eq!(plane.to_vec()?[7], Float2::new(3.0, 1.0));
        Ok(())
    });
}

#[test]
fn calls() {
    on_each_back_end(|cx| {
        let (index, values) = (cx.stream_from(4, &[2, 0, 1, 2])?, cx.stream(4)?);
        kernels::look_up(&[-1.0, 5.0, 8.0], &index, &values)?;

        let kept = cx.stream(0)?;
        kernels::positive(&values, &kept)?;
        assert_eq!(kept.to_vec()?, [8.0, 5.0, 8.0]);
        Ok(())
    });
}

#[test]
fn reductions() {
    on_each_back_end(|cx| {
        let grid = cx.stream_from([2, 2], &[1.0, 4.0, 3.0, 2.0])?;
        assert_eq!(kernels::largest(&grid)?, 4.0);
        let of_each_row = cx.stream([2, 1])?;
        kernels::largest_into(&grid, &of_each_row)?;
        assert_eq!(of_each_row.to_vec()?, [4.0, 3.0]);
        Ok(())
    });
}

#[test]
fn errors() {
    on_each_back_end(|cx| {
        let (five, two) = (cx.stream(5)?, cx.stream_from(2, &[1.0, 2.0])?);
        let error = kernels::largest_into(&five, &two).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Shape);
        assert_eq!(two.to_vec()?, [1.0, 2.0]);
        Ok(())
    });
}

#[test]
fn scans_and_sorts() {
    on_each_back_end(|cx| {
        let keys = cx.stream_from(4, &[3u32, 1, 4, 1])?;
        assert_eq!(keys.scan()?.to_vec()?, [3, 4, 8, 9]);
        assert_eq!(keys.scan_exclusive()?.to_vec()?, [0, 3, 4, 8]);

        let letters = cx.stream_from(4, b"abcd")?;
        letters.sort_by_key(&keys)?; // keys.sort() sorts them alone
        assert_eq!(letters.to_vec()?, b"bdac");
        assert_eq!(keys.to_vec()?, [1, 1, 3, 4]);
        Ok(())
    });
}

#[test]
fn histogram() {
    on_each_back_end(|cx| {
        let (bins, index) = (cx.stream::<i32>(3)?, cx.stream_from(4, &[2, 0, 2, 2])?);
        bins.scatter_op(&index, &cx.stream_from(1, &[1])?, ScatterOp::Add)?;
        assert_eq!(bins.to_vec()?, [1, 0, 3]);
        Ok(())
    });
}

#[test]
fn sharing() {
    on_each_back_end(|cx| {
        let (Runtime::Compute, Some((device, queue))) = (cx.runtime(), cx.wgpu()) else {
            return Ok(());
        };
        let cx = Context::from_wgpu(&device, &queue, Options::default().on(Runtime::Compute))?;
        let ours = device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: None,
            contents: bytemuck::cast_slice(&[1.0f32, 2.0]),
            usage: wgpu::BufferUsages::COPY_SRC | wgpu::BufferUsages::COPY_DST,
        });
        let stream = cx.stream(2)?;
        stream.copy_from_buffer(&ours)?;
        kernels::scale(3.0, &stream, &stream)?;

        let lent = stream.buffer()?;
        let mut encoder = device.create_command_encoder(&Default::default());
        encoder.copy_buffer_to_buffer(&lent, 0, &ours, 0, 8);
        queue.submit([encoder.finish()]);

        let back = cx.stream::<f32>(2)?;
        back.copy_from_buffer(&ours)?;
        assert_eq!(back.to_vec()?, [3.0, 6.0]);
        Ok(())
    });
}

#[test]
fn features() {
    on_each_back_end(|cx| {
        assert_eq!(Float2::from(glam::vec2(1.0, 2.0)), Float2::new(1.0, 2.0));

        let picture = image::RgbaImage::new(640, 480);
        assert_eq!(cx.stream_from_image::<Fixed4>(&picture)?.shape(), [480, 640]);

        let matrix = cx.stream_from_ndarray(&ndarray::array![[1.0, 2.0], [3.0, 4.0]].t())?;
        kernels::scale(2.0, &matrix, &matrix)?;
        assert_eq!(matrix.to_ndarray()?, ndarray::array![[2.0, 6.0], [4.0, 8.0]]);
        Ok(())
    });
}

#[test]
fn constants_keep_their_types_and_values() {
    use kernels::constants::*;
    assert_eq!((FIRST, SECOND, self_, by), (-1i32, 0i32, 200u8, 2i32));
    assert_eq!((CORNER.to_array(), PARTLY.to_array()), ([3, -4], [0.1, 2.0, 0.0, 0.0]));
    assert_eq!((WIDE, ENDLESS, HALF), (0.1f64, f32::NEG_INFINITY, brook::Fixed(128)));
}

#[test]
fn plain_functions() {
    let ball = kernels::Ball { velocity: [3.0, 4.0].into(), ..Default::default() };
    assert_eq!(kernels::speed(ball), 5.0);
}

#[test]
fn templates() {
    on_each_back_end(|cx| {
        let counts = cx.stream_from(2, &[1i64, 2])?;
        kernels::add(1 << 40, &counts)?;
        assert_eq!(counts.to_vec()?, [(1 << 40) + 1, (1 << 40) + 2]);
        Ok(())
    });
}

#[test]
fn ready_made_reductions() {
    on_each_back_end(|cx| {
        let v = cx.stream_from(4, &[3.0f32, -1.0, 4.0, 2.0])?;
        assert_eq!((v.sum()?, v.dot(&v)?), (8.0, 30.0));
        assert_eq!((v.min()?, v.max_position()?), (-1.0, 2));
        Ok(())
    });
}
