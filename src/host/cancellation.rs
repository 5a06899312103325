//! Stopping some work, and only that work.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use crate::platform::interrupt;
use crate::platform::interrupt::Interrupted;
use crate::sync::locked;

type Action = Arc<dyn Fn() + Send + Sync>;

/// A token that some work watches. Tokens form a tree: a session, its requests, their tests.
/// Cancelling one cancels all below it, and Ctrl-C cancels every one.
#[derive(Clone, Default)]
pub struct Cancellation(Arc<Token>);

#[derive(Default)]
struct Token {
    parent: Option<Cancellation>,
    is_cancelled: AtomicBool,
    /// Those of this token, and of the tokens below it.
    actions: Mutex<Vec<Action>>,
}

/// Once this is dropped, its action is not running and never will.
pub struct Registration<'a> {
    cancellation: &'a Cancellation,
    action: Action,
}

impl Cancellation {
    pub fn child(&self) -> Self {
        Self(Arc::new(Token { parent: Some(self.clone()), ..Token::default() }))
    }

    pub fn cancel(&self) {
        self.0.is_cancelled.store(true, Ordering::SeqCst);
        locked(&self.0.actions).iter().for_each(|action| action());
    }

    pub fn is_cancelled(&self) -> bool {
        interrupt::by_user() || self.and_ancestors().any(|token| token.is_cancelled.load(Ordering::SeqCst))
    }

    pub fn check(&self) -> Result<(), Interrupted> {
        if self.is_cancelled() { Err(Interrupted) } else { Ok(()) }
    }

    /// Runs an action whenever this token or one above it is cancelled. Ctrl-C does not run it.
    pub fn on_cancel(&self, action: impl Fn() + Send + Sync + 'static) -> Registration<'_> {
        let action: Action = Arc::new(action);
        self.and_ancestors().for_each(|token| locked(&token.actions).push(action.clone()));
        Registration { cancellation: self, action }
    }

    fn and_ancestors(&self) -> impl Iterator<Item = &Token> {
        std::iter::successors(Some(self), |cancellation| cancellation.0.parent.as_ref())
            .map(|cancellation| &*cancellation.0)
    }
}

impl Drop for Registration<'_> {
    fn drop(&mut self) {
        for token in self.cancellation.and_ancestors() {
            locked(&token.actions).retain(|action| !Arc::ptr_eq(action, &self.action));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cancelling_reaches_down_and_never_up_or_sideways() {
        let session = Cancellation::default();
        let (request, other) = (session.child(), session.child());
        let (test, (sender, aborted)) = (request.child(), std::sync::mpsc::channel());
        let action = |name: &'static str| {
            let sender = sender.clone();
            move || sender.send(name).unwrap()
        };
        let _registrations = [test.on_cancel(action("test")), other.on_cancel(action("other"))];
        drop(request.on_cancel(action("dropped")));

        request.cancel();
        assert_eq!([&session, &request, &test, &other].map(Cancellation::is_cancelled), [false, true, true, false]);
        assert_eq!(Vec::from_iter(aborted.try_iter()), ["test"]);
    }
}
