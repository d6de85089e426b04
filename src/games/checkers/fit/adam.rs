//! Gradient descent with a step size for each parameter (Adam).

pub(super) struct Adam {
    pub(super) parameters: Vec<f32>,
    /// Summed over a batch by the caller, and cleared by [`Adam::step`].
    pub(super) gradient: Vec<f32>,
    mean: Vec<f32>,
    square: Vec<f32>,
}

impl Adam {
    pub(super) fn new(parameters: Vec<f32>) -> Self {
        let zeros = || vec![0.0; parameters.len()];
        Self {
            gradient: zeros(),
            mean: zeros(),
            square: zeros(),
            parameters,
        }
    }

    #[inline(always)]
    pub(super) fn step(&mut self, rate: f32) {
        // Keeps the averages of unused parameters from becoming subnormal, which is very slow.
        const FLOOR: f32 = 1e-20;
        let averages = self.mean.iter_mut().zip(&mut self.square);
        for ((parameter, gradient), (mean, square)) in self
            .parameters
            .iter_mut()
            .zip(&mut self.gradient)
            .zip(averages)
        {
            let gradient = std::mem::take(gradient);
            *mean = 0.9 * *mean + 0.1 * gradient + FLOOR;
            *square = 0.99 * *square + 0.01 * gradient * gradient + FLOOR;
            *parameter -= rate * *mean / (square.sqrt() + 0.01);
        }
    }
}
