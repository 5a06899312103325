//! A class over HTTPS, behind a real proxy on loopback.

use std::net::{TcpListener, TcpStream};

use super::serve;
use crate::support::{ADD_PY, Running, Space, eventually, needs, which};

const NAME: &str = "judge.test";

/// Debian keeps it off an ordinary user's PATH.
fn nginx_path() -> &'static str {
    if which("nginx").is_some() { "nginx" } else { "/usr/sbin/nginx" }
}

/// `headers` are the proxy's lines on what it passes on.
fn nginx(space: &Space, port: u16, site: &str, headers: &str) -> Running {
    let request = format!("-newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -addext subjectAltName=DNS:{NAME}");
    space.shell(&format!("openssl req -x509 -subj /CN={NAME} {request}")).exits(0);
    let folders = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(|kind| format!("{kind}_temp_path {kind};"));
    let server = format!(
        "listen 127.0.0.1:{port} ssl; ssl_certificate cert.pem; ssl_certificate_key key.pem;
         location / {{ proxy_pass {site}; {headers} }}"
    );
    let http = format!("access_log off; {} server {{ {server} }}", folders.concat());
    space.write("nginx.conf", format!("daemon off; master_process off; pid nginx.pid; events {{}} http {{ {http} }}"));
    let proxy =
        Running::new(space.program(nginx_path()).args(["-e", "stderr", "-c", "nginx.conf", "-p"]).arg(space.path("")));
    eventually("the proxy listens", || TcpStream::connect(("127.0.0.1", port)).is_ok());
    proxy
}

#[test]
fn a_class_works_over_https() {
    needs!("confinement", "python3", nginx_path(), "openssl", "curl");
    for headers in ["", "proxy_set_header Host $host;", "proxy_set_header Host $http_host;"] {
        let space = Space::course().with(&[("roster.csv", "id,name\n1,Ann\n"), ("a.py", ADD_PY)]);
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let home = format!("https://{NAME}:{port}");
        // Its two streams arrive here in any order.
        let judge = format!("exec \"$0\" serve --port 0 --no-open --class roster.csv --url {home}/ 2>&1");
        let site = Running::new(space.program("sh").args(["-c", &judge, &crate::support::JUDGE]));
        let key = site.until(&format!("Serving at {home}/?key=")).split_once('?').unwrap().1.to_owned();
        let _proxy = nginx(&space, port, site.until("pass requests on to").rsplit(' ').next().unwrap(), headers);
        let visit = |who: &str, origin: &str, path: &str, form: &str| {
            let route = format!("--noproxy '*' --cacert cert.pem --resolve {NAME}:{port}:127.0.0.1");
            let curl = format!("curl -sSiL {route} -b {who} -c {who} -H 'Origin: {origin}' {form} '{home}{path}'");
            space.shell(&curl).exits(0)
        };

        let sheet = visit("teacher", &home, &format!("/class/codes?{key}"), "")
            .shows(&format!("<p>{}", home.replace('/', "&#x2f;")));
        let code = sheet.stdout.split("<p><code>").nth(1).unwrap()[..19].replace(' ', "");
        visit("teacher", &home, "/class/problems/sum/assign", "-d ''").shows("Assigned");
        visit("teacher", &home, "/class/times", "-d now=start").shows("Round 1</bdi>\nis open.");
        visit("ann", &home, "/sign-in", &format!("-d code={code}")).shows("; Secure").shows("Sign out");
        let program = "-F language=python -F 'source=<a.py'";
        visit("ann", "https://elsewhere.test", "/problems/sum/submit", program).shows("403 Forbidden");
        visit("ann", &home, "/problems/sum/submit", program).shows("Submission 1");
        eventually("it has a mark", || visit("teacher", &home, "/class/marks.csv", "").stdout.contains("1,Ann,100"));
    }
}

#[test]
fn a_proxy_that_passes_on_a_numeric_address_needs_no_flag() {
    needs!("confinement");
    let space = Space::course().with(&[("roster.csv", "id,name\n1,Ann\n")]);
    space.start("serve --port 0 --no-open --class roster.csv").until("an HTTPS proxy's address to --url");
    let (_site, teacher) = serve(&space, "--class roster.csv");
    let from = |host: &str| format!("Host: {host}\r\nOrigin: https://{host}\r\n");
    teacher.send("POST /class/new", &from("192.0.2.7:8443"), "").is(303);
    teacher.send("POST /class/new", &from(NAME), "").is(403).shows("does not go by that name");
    space.judge("serve --class roster.csv --url http://judge.test").refuses("write it as https://NAME");
}
