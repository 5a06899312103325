//! What every request needs: the site's address, the owner's secrets, and the templates.

use std::sync::{Arc, Mutex};

use anyhow::Result;
use judge_base::caps;
use judge_base::sync::locked;
use minijinja::Environment;

use super::{SiteAddress, templates};
use crate::online::{
    Classroom, OnlineJudge, RateLimit, SharedHistory, VirtualContests, Visitor, is_same_secret, random_token,
};

pub struct Site {
    pub(super) address: SiteAddress,
    /// The header of every page shows the rounds' times, and warns if the history is not being saved.
    pub(super) class: Option<Arc<Classroom>>,
    pub(super) contests: Arc<VirtualContests>,
    pub(super) history: Arc<SharedHistory>,
    pub(super) templates: Environment<'static>,
    /// How many requests each student has made lately.
    pub(super) requests: Mutex<RateLimit<String>>,
    /// The owner's secret, which is new at each start.
    key: String,
    /// Works once in place of the key. It is for a browser's command line, which every user of the machine can read.
    launch_key: Mutex<Option<String>>,
    /// What the owner's cookie is made from. Signing out replaces it.
    owners_token: Mutex<String>,
}

impl Site {
    pub fn new(judge: &OnlineJudge, address: SiteAddress) -> Result<Self> {
        Ok(Self {
            address,
            class: judge.class.clone(),
            contests: judge.contests.clone(),
            history: judge.history.clone(),
            templates: templates::environment()?,
            requests: Mutex::new(RateLimit::new(caps::REQUESTS)),
            key: random_token()?,
            launch_key: Mutex::default(),
            owners_token: Mutex::new(random_token()?),
        })
    }

    pub fn owners_address(&self) -> String {
        format!("{}?key={}", self.address.home(), self.key)
    }

    pub fn launch_address(&self) -> Result<String> {
        Ok(format!("{}?key={}", self.address.home(), locked(&self.launch_key).insert(random_token()?)))
    }

    pub(super) fn accepts_key(&self, given: &str) -> bool {
        is_same_secret(&self.key, given) || locked(&self.launch_key).take_if(|key| is_same_secret(key, given)).is_some()
    }

    /// The cookie's name has the port in it, since browsers do not keep the cookies of different ports apart.
    pub(super) fn cookie_start(&self) -> String {
        format!("judge-{}=", self.address.socket.port())
    }

    /// Browsers send a cookie to every port of a host, where another user may run a server.
    /// So the owner's cookie is different for each user of the machine, and a copy is of no use to the others.
    pub(super) fn owners_cookie(&self, user: Option<u32>) -> String {
        blake3::hash(format!("{} {user:?}", locked(&self.owners_token)).as_bytes()).to_string()
    }

    pub(super) fn sign_out(&self, who: &Visitor) -> Result<()> {
        match &self.class {
            Some(class) if !who.is_owner() => class.sign_out(who),
            _ => random_token().map(|fresh| *locked(&self.owners_token) = fresh),
        }
    }
}
