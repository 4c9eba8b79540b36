//! Drawing scenes on a thread of their own, so that a heavy model never holds up a drag.

use std::sync::mpsc::{Receiver, Sender, channel};

use combowright_project::model::{Camera, Scene};
use egui::{ColorImage, Context, TextureHandle, TextureOptions};

use crate::crash::{self, Crash};

/// A picture that is ready to paint.
pub struct Drawn {
    pub texture: TextureHandle,
    pub camera: Camera,
}

/// The thread ends when this is dropped.
struct Worker {
    scenes: Sender<Scene>,
    pictures: Receiver<Result<(ColorImage, Camera), Crash>>,
}

/// This draws the newest scene that it has been given, and passes over any that it had no time for.
#[derive(Default)]
pub struct ScenePainter {
    worker: Option<Worker>,
    asked: Option<Scene>,
    drawn: Option<Drawn>,
    /// A scene that cannot be drawn would otherwise be reported on every frame.
    has_reported_crash: bool,
}

impl Worker {
    fn start(context: Context) -> Self {
        let (scenes, asked) = channel::<Scene>();
        let (finished, pictures) = channel();
        std::thread::spawn(move || {
            while let Ok(oldest) = asked.recv() {
                let scene = asked.try_iter().last().unwrap_or(oldest);
                let outcome = crash::catch("Drawing the character", || {
                    let picture = scene.picture();
                    (ColorImage::from_rgba_premultiplied(picture.size, picture.pixels.as_flattened()), scene.camera)
                });
                if finished.send(outcome).is_ok() {
                    context.request_repaint();
                }
            }
        });
        Self { scenes, pictures }
    }
}

impl ScenePainter {
    /// Asks for a scene, and gives the latest picture. That may be of an earlier scene, and at first there is none.
    pub fn picture(&mut self, context: &Context, scene: Scene) -> Option<&Drawn> {
        let worker = self.worker.get_or_insert_with(|| Worker::start(context.clone()));
        if self.asked.as_ref() != Some(&scene) && worker.scenes.send(scene.clone()).is_ok() {
            self.asked = Some(scene);
        }
        match worker.pictures.try_iter().last() {
            Some(Ok((image, camera))) => {
                let texture = context.load_texture("character", image, TextureOptions::LINEAR);
                self.drawn = Some(Drawn { texture, camera });
            }
            Some(Err(crash)) if !self.has_reported_crash => {
                self.has_reported_crash = true;
                crash.show(context);
            }
            _ => {}
        }
        self.drawn.as_ref()
    }
}
