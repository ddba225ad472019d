use burn::tensor::Device;
use turnlight_analysis::Thresholds;

use crate::config::Config;
use crate::han::Han;
use crate::message::{Message, Said};
use crate::ops::Matrix;
use crate::vocabulary::Vocabulary;

/// Everything that a model file holds. Its config, vocabulary and weights always fit together.
#[derive(Clone, Debug)]
pub struct Parts {
    /// What views call the model.
    pub name: String,
    thresholds: Thresholds,
    config: Config,
    vocabulary: Vocabulary,
    han: Han,
}

impl Parts {
    /// An unnamed model with the paper's thresholds. `fill` sets each weight matrix, by its name.
    pub fn new(
        config: Config,
        vocabulary: Vocabulary,
        device: &Device,
        mut fill: impl FnMut(&str, &mut Matrix),
    ) -> Result<Self, String> {
        config.check()?;
        let (width, wanted) = (vocabulary.embeddings().width(), config.embedding_dim);
        if width != wanted {
            return Err(format!("the word vectors have {width} numbers, not {wanted}"));
        }
        let mut shapes = Ok(());
        let han = Han::zeros(&config, device).map_weights(|name, weights| {
            let (size, columns) = (weights.values.len(), weights.columns);
            fill(name, weights);
            if (weights.values.len(), weights.columns) != (size, columns) {
                shapes = Err(format!("{name} was given another shape"));
                *weights = Matrix::zeros(size / columns, columns);
            }
        });
        shapes?;
        let thresholds = Thresholds { risk: 0.5, switches: turnlight_switches::Thresholds::PAPER };
        Ok(Self { name: String::new(), thresholds, config, vocabulary, han })
    }

    /// The network's shape.
    pub fn config(&self) -> &Config {
        &self.config
    }

    /// The tokens and their vectors.
    pub fn vocabulary(&self) -> &Vocabulary {
        &self.vocabulary
    }

    /// The weights.
    pub fn han(&self) -> &Han {
        &self.han
    }

    /// The calibrated thresholds.
    pub fn thresholds(&self) -> Thresholds {
        self.thresholds
    }

    /// Replaces the thresholds, if they are in range.
    pub fn set_thresholds(&mut self, thresholds: Thresholds) -> Result<(), String> {
        thresholds.switches.validated().map_err(|problem| problem.to_string())?;
        if !(0.0..=1.0).contains(&thresholds.risk) {
            return Err("its risk threshold is not between 0 and 1".into());
        }
        self.thresholds = thresholds;
        Ok(())
    }

    /// A message as this network reads it.
    pub fn message(&self, said: &Said) -> Message {
        let tokens = self.vocabulary.tokenizer().tokenize(&said.text);
        Message::new(said, &tokens, &self.config)
    }
}
