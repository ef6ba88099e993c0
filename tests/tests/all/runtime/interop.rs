//! Sharing a device and its memory with an application.

use super::{kernels, start};
use brook::{Context, ErrorKind, Options, Result, Runtime};

/// A context of its own, and a second one that borrows the first's device.
fn pair(runtime: Runtime) -> Option<(Context, Context)> {
    let owner = start(runtime, |_| {})?;
    let (device, queue) = owner.wgpu()?;
    Some((owner, Context::from_wgpu(&device, &queue, Options::default().on(runtime)).unwrap()))
}

#[test]
fn a_buffer_goes_out_and_comes_back_in() -> Result<()> {
    let Some((owner, guest)) = pair(Runtime::Compute) else { return Ok(()) };
    let (x, y) = (owner.stream_from(3, &[1, 2, 3])?, guest.stream::<i32>(3)?);
    kernels::mix(10, &x, &x, &x)?;
    let buffer = x.buffer()?;
    x.upload(&[0; 3])?;
    owner.flush()?;
    y.copy_from_buffer(&buffer)?;
    assert_eq!((y.to_vec()?, owner.stats().downloaded_bytes), (vec![14, 27, 36], 0));
    assert_eq!(
        guest.stream::<i32>(99)?.copy_from_buffer(&buffer).unwrap_err().kind(),
        ErrorKind::Argument
    );
    assert_eq!(x.texture().err().map(|error| error.kind()), Some(ErrorKind::Unavailable));
    Ok(())
}

#[test]
fn a_texture_goes_out_and_comes_back_in() -> Result<()> {
    let Some((owner, guest)) = pair(Runtime::Fragment) else { return Ok(()) };
    let (texture, y) =
        (owner.stream_from([2, 2], &[1, 2, 3, 4])?.texture()?, guest.stream::<i32>([2, 2])?);
    y.copy_from_texture(&texture)?;
    assert_eq!(y.to_vec()?, [1, 2, 3, 4]);
    assert_eq!(
        guest.stream::<i32>(4)?.copy_from_texture(&texture).unwrap_err().kind(),
        ErrorKind::Argument
    );
    Ok(())
}
