//! A stand-in for the child, which takes longer in all than it may take without progress.

#![cfg(unix)]

use std::os::unix::fs::PermissionsExt;

use tribunal_documents::{Hint, ReadError, Reader, Reading};
use tribunal_files::Isolated;

#[tokio::test]
async fn only_a_lack_of_progress_ends_a_reading() {
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR"));
    let child = |name: &str, step: &str| {
        let (path, answer) = (folder.join(name), r#"{"Err":"Encrypted"}"#);
        let script = format!(
            "#!/bin/sh\nfor _ in 1 2 3 4 5 6 7 8 9 10; do /bin/sleep 1; {step}; done\necho '{answer}'"
        );
        std::fs::write(&path, script).unwrap();
        std::fs::set_permissions(&path, PermissionsExt::from_mode(0o700)).unwrap();
        Isolated::running(path)
    };
    let (steady, stalled) = (child("steady", "printf ' '"), child("stalled", ":"));
    let reading = Reading::evidence(Hint::default(), usize::MAX);
    let file = || b"%PDF-1.4\n".repeat(100_000);
    assert_eq!(
        tokio::join!(
            steady.read(file(), &reading),
            stalled.read(file(), &reading)
        ),
        (
            Err(ReadError::Encrypted),
            Err(ReadError::TooSlow { seconds: 8 })
        )
    );
}
