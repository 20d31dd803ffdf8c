//go:build vm

package vmtest

import (
	"fmt"
	"net"
	"net/http"
	"os"
	"strings"
	"testing"
)

// The guest has no curl. This sends one GET to the broker, and prints the answer.
const brokerClient = `#!/usr/bin/perl
use IO::Socket::UNIX;
my $s = IO::Socket::UNIX->new(Peer => "/run/safegh/agent.sock") or die "$!\n";
print $s "GET $ARGV[1] HTTP/1.0\r\nHost: $ARGV[0]\r\n\r\n";
print <$s>;
`

// It follows the recipe for a second user in docs/broker.md, with a stand-in for GitHub.
func TestHostBrokerStartsFromItsUnits(t *testing.T) {
	const upstream, token = "/run/upstream.sock", "the-brokers-own"
	listener, err := net.Listen("unix", upstream)
	check(t, err)
	defer listener.Close()
	check(t, os.Chmod(upstream, 0o666))
	go func() {
		_ = http.Serve(listener, http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
			fmt.Fprintf(w, `{"authorized": %t}`, req.Header.Get("Authorization") == "token "+token)
		}))
	}()

	s := newShell(t)
	s.write("gh/hosts.yml", "github.com:\n  user: broker\n  oauth_token: "+token+"\n")
	s.write("gh/config.yml", "http_unix_socket: "+upstream+"\n")
	s.write("ask", brokerClient)
	defer func() {
		if t.Failed() {
			t.Log(s.run("journalctl --unit 'safegh.*'"))
		}
		s.must("systemctl --quiet stop safegh.socket safegh.service; systemctl --quiet disable safegh.socket; rm /etc/systemd/system/safegh.*")
	}()
	s.must(`set -e
		install /opt/safegh ask /usr/local/bin
		install -m 644 /opt/systemd/safegh.* /etc/systemd/system
		groupadd --system safegh-agents
		useradd --groups safegh-agents agent
		useradd --system --home-dir /var/lib/safegh safegh
		install -d -m 700 /var/lib/safegh /var/lib/safegh/.config
		cp -R gh /var/lib/safegh/.config
		chown -R safegh:safegh /var/lib/safegh
		systemctl --quiet enable --now safegh.socket`)
	show := func(property string) string { return s.must("systemctl show --value safegh.service -p " + property) }
	equal(t, "the service before any request", show("ActiveState"), "inactive")

	const ask = "timeout 60 /usr/local/bin/ask "
	holds(t, s.must("runuser -u agent -- "+ask+"elsewhere.example /"), "refused (other-host)")
	holds(t, s.must("runuser -u agent -- "+ask+"api.github.com /user"), `{"authorized": true}`)
	holds(t, s.must("runuser -u safegh -- env HOME=/var/lib/safegh safegh log"), "other-host")
	holds(t, s.run("runuser -u tester -- "+ask+"api.github.com /user").Stderr, "Permission denied")
	holds(t, s.run("runuser -u agent -- cat /var/lib/safegh/.config/gh/hosts.yml").Stderr, "Permission denied")
	status := strings.Join(strings.Fields(read("/proc/"+show("MainPID")+"/status")), " ")
	holds(t, status, "Name: safegh", "Uid: "+s.must("id -u safegh"), "NoNewPrivs: 1", "Seccomp: 2", "CapBnd: 0000000000000000")

	s.must("systemctl --quiet stop safegh.service")
	equal(t, "how the service ended", show("Result"), "success")
	holds(t, s.must("runuser -u agent -- "+ask+"api.github.com /user"), `{"authorized": true}`)
}
