//! A neural network that trains on points which it makes, and a picture of what it has learnt.

use anyhow::Result;
use brook::{Context, Stream};
use brook_examples::{Args, Size, check, picture, progress, relative_error, timed};
use kernels::Weight;

mod kernels {
    brook::include_br!("network");
}

const WIDTHS: [usize; 4] = [2, 24, 24, 1];
const STEPS: usize = 400;
const PIXELS: usize = 208;

struct Network(Vec<Stream<Weight>>);

impl Network {
    fn new(cx: &Context) -> Result<Network> {
        let layer = |(nth, widths): (u64, &[usize])| {
            let weights = cx.stream([widths[0] + 1, widths[1]])?;
            kernels::make_weights(nth, &weights)?;
            Ok(weights)
        };
        Ok(Network((0..).zip(WIDTHS.windows(2)).map(layer).collect::<Result<_>>()?))
    }

    /// The batch, and then what each layer makes of it.
    fn forward(&self, batch: &Stream<f32>) -> Result<Vec<Stream<f32>>> {
        let mut values = vec![batch.clone()];
        for (nth, weights) in self.0.iter().enumerate() {
            values.push(batch.context().stream([batch.len() / 2, WIDTHS[nth + 1]])?);
            kernels::forward(&values[nth], weights, &values[nth + 1])?;
        }
        Ok(values)
    }

    /// The gradient of the loss for each layer, from the last to the first.
    fn gradients(&self, batch: &Stream<f32>) -> Result<Vec<Stream<f32>>> {
        let (mut values, mut gradients) = (self.forward(batch)?, Vec::new());
        let mut error = values.split_off(self.0.len()).remove(0);
        kernels::last_error(&error, &error)?;
        for (weights, inputs) in self.0.iter().zip(values).rev() {
            let (slope, earlier) =
                (batch.context().stream(weights.shape())?, batch.context().stream(inputs.shape())?);
            kernels::gradient(&inputs, &error, &slope)?;
            kernels::backward(&error, weights, &inputs, &earlier)?;
            gradients.push(slope);
            error = earlier;
        }
        Ok(gradients)
    }
}

pub(crate) fn main() -> Result<()> {
    let args = Args::parse("network", Size::Count("points in a batch", 256));
    let cx = Context::new()?;
    let (network, batch) = (Network::new(&cx)?, cx.stream([args.size, 2])?);

    kernels::make_points(0, &batch)?;
    let found = network.gradients(&batch)?[WIDTHS.len() - 2].to_vec()?;
    check(
        "the first layer's gradient",
        relative_error(&found, &differences(&network, &batch)?),
        1e-3,
    )?;

    timed(&cx, &format!("{STEPS} steps of training"), || {
        for step in progress(STEPS) {
            kernels::make_points(step as u64, &batch)?;
            let rate = 0.03 * (1.0 - step as f32 / STEPS as f32);
            for (weights, slope) in network.0.iter().rev().zip(network.gradients(&batch)?) {
                kernels::descend(rate, step as f32 + 1.0, &slope, weights)?;
            }
        }
        Ok(())
    })?;

    let (centres, pixels) = (cx.stream([PIXELS * PIXELS, 2])?, cx.stream([PIXELS; 2])?);
    kernels::make_pixels(PIXELS as i32, &centres)?;
    kernels::paint(&network.forward(&centres)?[WIDTHS.len() - 1], &pixels)?;
    picture::save(&args, pixels.to_image()?)?;

    let unseen = cx.stream([2000, 2])?;
    kernels::make_points(STEPS as u64, &unseen)?;
    let answers = network.forward(&unseen)?[WIDTHS.len() - 1].to_vec()?;
    let right =
        answers.iter().enumerate().filter(|&(row, &answer)| answer * wanted(row) as f32 > 0.0);
    check("the share of new points that it gets wrong", 1.0 - right.count() as f64 / 2000.0, 0.05)
}

fn wanted(row: usize) -> f64 {
    if row % 2 == 1 { 0.9 } else { -0.9 }
}

/// The first layer's gradient, by central differences of the loss in `f64`.
fn differences(network: &Network, batch: &Stream<f32>) -> Result<Vec<f64>> {
    let values =
        |layer: &Stream<Weight>| Ok(layer.to_vec()?.iter().map(|it| it.value.into()).collect());
    let (layers, points) =
        (network.0.iter().map(values).collect::<Result<Vec<Vec<f64>>>>()?, batch.to_vec()?);
    let loss_with = |nth: usize, change: f64| {
        let mut layers = layers.clone();
        layers[0][nth] += change;
        let miss = |(row, point): (usize, &[f32])| answer(&layers, point) - wanted(row);
        points.chunks(2).enumerate().map(|it| miss(it).powi(2)).sum::<f64>() / points.len() as f64
    };
    Ok((0..layers[0].len())
        .map(|nth| (loss_with(nth, 1e-6) - loss_with(nth, -1e-6)) / 2e-6)
        .collect())
}

fn answer(layers: &[Vec<f64>], point: &[f32]) -> f64 {
    let outputs = layers.iter().fold(
        vec![point[0].into(), point[1].into()],
        |mut inputs: Vec<f64>, weights| {
            inputs.push(1.0);
            let width = weights.len() / inputs.len();
            (0..width)
                .map(|j| {
                    inputs
                        .iter()
                        .zip(weights.chunks(width))
                        .map(|(x, row)| x * row[j])
                        .sum::<f64>()
                        .tanh()
                })
                .collect()
        },
    );
    outputs[0]
}
