use std::io::IsTerminal;
use std::num::NonZeroU16;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::Args;
use judge_base::front_end;
use judge_class::roster::reading;
use judge_engine::Engine;
use judge_engine::config::Config;
use judge_engine::host::Host;
use judge_model::Event;
use judge_sandbox::trusted;
use judge_site::online::{ClassOptions, OnlineJudge};
use judge_site::web::{self, ProxyUrl, Server, Site, SiteAddress, extension};
use judge_view::terminal;

use super::options::SandboxMode;
use crate::status::Status;

#[derive(Args)]
pub struct ServeArgs {
    /// 0 takes a free one; the default is one that Competitive Companion posts to
    #[arg(long, value_name = "N", default_value_t = extension::PORT)]
    port: u16,
    /// The list of a class, whose students then sign in with codes
    #[arg(long, value_name = "ROSTER")]
    class: Option<PathBuf>,
    /// Accept that some IDs on the roster have other names than before
    #[arg(long, requires = "class")]
    renamed: bool,
    /// The address of an HTTPS proxy in front of the site, which students then open
    #[arg(long, value_name = "URL", requires = "class")]
    url: Option<ProxyUrl>,
    /// The address or name to listen on; any but loopback lets a class in by plain HTTP
    #[arg(long, value_name = "ADDRESS", default_value = Server::LOOPBACK)]
    host: String,
    /// Do not open a browser
    #[arg(long)]
    no_open: bool,
    /// How many tests to run at once [default: by cores and memory]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroU16>,
    /// Whether programs must be confined; for a class, they must
    #[arg(long, value_name = "MODE", default_value = "auto")]
    sandbox: SandboxMode,
}

impl ServeArgs {
    pub fn execute(&self) -> Result<Status> {
        let engine = self.engine()?;
        let roster = self.class.as_ref().map(|path| reading::read(&engine.host.config, path)).transpose()?;
        if !Server::is_loopback(&self.host)? {
            ensure!(roster.is_some(), "--host {} would let other machines in, which is only for --class", self.host);
            terminal::warn(
                "on plain HTTP, others on the network can read sources and sign-ins; use --url with a proxy",
            );
        }
        let server = Server::bind(&self.host, self.port)?;
        let class = roster.zip(self.class.clone()).map(|(roster, file)| ClassOptions {
            roster,
            file,
            has_new_names: self.renamed,
        });
        let socket = server.address()?;
        let address = SiteAddress { host: self.host.to_lowercase(), socket, proxy: self.url.clone() };
        let judge = OnlineJudge::open(engine, class)?;
        let site = Site::new(&judge, address)?;
        terminal::say(&format!("Serving at {}", site.owners_address()))?;
        if self.url.is_some() {
            terminal::remark(&format!("The proxy must pass requests on to http://{socket}"));
        } else if self.class.is_some() && socket.ip().is_loopback() {
            terminal::remark(
                "Only this machine can reach it. For a classroom, give an HTTPS proxy's address to --url.",
            );
        }
        terminal::remark(match self.class {
            Some(_) => {
                "That address is the teacher's; keep it secret. Its page Codes has the students' sheet. Ctrl-C ends."
            }
            None => {
                "That address holds a secret, with which anybody on this machine can run programs as you. Ctrl-C ends."
            }
        });
        let is_watched = std::io::stdout().is_terminal() || std::env::var_os("BROWSER").is_some();
        if is_watched
            && !self.no_open
            && let Err(error) = trusted::open_in_browser(&site.launch_address()?)
        {
            terminal::remark(&format!("Open it in a browser ({error:#})."));
        }
        front_end::become_site();
        web::run(site, &judge, server).map(|()| Status::Fine)
    }

    fn engine(&self) -> Result<Engine> {
        // Progress belongs on the pages.
        let listener = |event: Event<'_>| match event {
            Event::Warning(warning) => terminal::warn(warning),
            Event::Notice(notice) => terminal::remark(notice),
            _ => {}
        };
        let host =
            Host::new(Config::find()?, self.sandbox.policy(), self.jobs.map(|jobs| jobs.get().into()), listener)?;
        let host = if self.class.is_some() {
            host.for_untrusted_programs().context("a class needs full confinement")?
        } else {
            host
        };
        host.check_machine()?;
        Ok(Engine::new(host))
    }
}
