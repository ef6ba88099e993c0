//! Sharing a device and its memory with an application.

use super::{GPUS, kernels, start};
use brook::{Context, ErrorKind, Options, Result, Runtime, Stream, wgpu};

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

#[test]
fn a_lost_device_is_an_error_though_only_its_owner_is_told() -> Result<()> {
    type Operation = fn(&Stream<i32>) -> Result<()>;
    let operations: [Operation; 3] =
        [|x| x.context().finish(), |x| x.upload(&[1; 3]), |x| x.to_vec().map(drop)];
    for (runtime, operation) in
        GPUS.into_iter().flat_map(|it| operations.map(|operation| (it, operation)))
    {
        let Some((owner, guest)) = pair(runtime) else { return Ok(()) };
        let x = guest.stream_from(3, &[1, 2, 3])?;
        guest.finish()?;
        owner.wgpu().unwrap().0.destroy();
        assert_eq!(
            operation(&x).map_err(|error| error.kind()),
            Err(ErrorKind::Device),
            "{runtime}"
        );
    }
    Ok(())
}

#[test]
fn a_call_from_a_callback_is_an_error_and_not_a_deadlock() -> Result<()> {
    let Some((_owner, guest)) = pair(Runtime::Compute) else { return Ok(()) };
    let (x, (sender, outcomes)) = (guest.stream_from(3, &[1, 2, 3])?, std::sync::mpsc::channel());
    let ((_, queue), same) = (guest.wgpu().unwrap(), guest.clone());
    queue.submit([]);
    queue.on_submitted_work_done(move || sender.send(same.finish()).unwrap());
    guest.finish()?;
    assert_eq!(outcomes.try_recv().unwrap().unwrap_err().kind(), ErrorKind::Unavailable);
    assert_eq!(x.to_vec()?, [1, 2, 3]);
    Ok(())
}

#[test]
fn a_mapped_buffer_is_refused_and_nothing_is_lost() -> Result<()> {
    let Some((_owner, guest)) = pair(Runtime::Compute) else { return Ok(()) };
    let (usage, x) = (wgpu::BufferUsages::COPY_SRC, guest.stream_from(3, &[1, 2, 3])?);
    let descriptor =
        wgpu::BufferDescriptor { label: None, size: 12, usage, mapped_at_creation: true };
    let mapped = guest.wgpu().unwrap().0.create_buffer(&descriptor);
    kernels::mix(10, &x, &x, &x)?;
    assert_eq!(x.copy_from_buffer(&mapped).unwrap_err().kind(), ErrorKind::Argument);
    assert_eq!(x.to_vec()?, [14, 27, 36]);
    Ok(())
}

#[test]
fn a_profile_needs_none_of_the_timestamp_features() -> Result<()> {
    let Some(_) = start(Runtime::Compute, |_| {}) else { return Ok(()) };
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default())).unwrap();
    let required_features = adapter.features() & wgpu::Features::TIMESTAMP_QUERY_INSIDE_ENCODERS;
    let descriptor = wgpu::DeviceDescriptor { required_features, ..Default::default() };
    let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).unwrap();
    let mut options = Options::default();
    options.profiling = brook::Profiling::Collect;
    let cx = Context::from_wgpu(&device, &queue, options)?;
    assert_eq!(kernels::total(&cx.stream_from(3, &[1, 2, 3])?)?, 6);
    assert!(cx.profile().unwrap().to_string().contains("total"));
    Ok(())
}
