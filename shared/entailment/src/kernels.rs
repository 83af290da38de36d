//! The matrix kernels, chosen once: asking the processor what it has is slow in a virtual machine.

use rten_gemm::GemmExecutor;

thread_local! {
    pub(crate) static FLOATS: GemmExecutor<f32> = GemmExecutor::new();
    pub(crate) static INTEGERS: GemmExecutor<u8, i8, i32> = GemmExecutor::new();
}
