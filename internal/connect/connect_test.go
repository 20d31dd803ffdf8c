package connect_test

import (
	"strings"
	"testing"

	"github.com/safegh/safegh/internal/dev/scenario"
)

func TestConnectIsUndone(t *testing.T) {
	m := scenario.NewMachine(t)
	m.Serve(scenario.AllowAcme...)
	m.Must(`safegh connect --undo
		printf '# mine\nversion: "1"\nhttp_unix_socket: /run/other.sock\neditor: vi\n' >~/.config/gh/config.yml
		printf 'example.com:\n    user: mona\n    oauth_token: kept\n' >~/.config/gh/hosts.yml`)
	const state = "cat ~/.gitconfig ~/.config/gh/*.yml; ls ~/.config/safegh"
	before := m.Must(state)
	m.Must(`safegh connect "$SOCKET"`)
	if once, twice := m.Must(state), m.Must(`safegh connect "$SOCKET" >out; `+state); once != twice {
		t.Errorf("a second connect changed\n%s\nto\n%s", once, twice)
	}
	m.Must("gh pr view 7 && safegh connect --undo")
	if after := m.Must(state); after != before {
		t.Errorf("undoing gave\n%s\nwant\n%s", after, before)
	}
}

func TestConnectKeepsTheLatestSocketOfTheUsersOwn(t *testing.T) {
	m := scenario.NewMachine(t)
	m.Serve(scenario.AllowAcme...)
	m.Expect(`gh config set http_unix_socket /run/other.sock && safegh connect "$SOCKET" && safegh connect --undo && gh config get http_unix_socket`, 0,
		"/run/other.sock")
}

func TestConnectNamesWhatKeepsGitAway(t *testing.T) {
	m := scenario.NewMachine(t)
	_, err := m.ServeGit("acme/widgets")
	scenario.Check(t, err)
	m.Serve(scenario.AllowAcme...)
	const reconnect = `safegh connect --undo && git config --global `
	for _, setting := range []string{
		"url.git@github.com:.insteadOf https://github.com/",
		"url.git@github.com:.pushInsteadOf https://github.com/",
		"url.git@work:acme.insteadOf https://github.com/acme",
		"core.gitProxy false",
		"protocol.version 0",
	} {
		out := m.Must(reconnect + setting + ` && safegh connect "$SOCKET"`)
		_, fix, found := strings.Cut(out, "This removes it: ")
		if !found || strings.Contains(out, "gh and git now") {
			t.Fatalf("after %s, connect said:\n%s", setting, out)
		}
		const work = "git fetch && git push"
		m.Expect(work, 128)
		m.Expect("safegh doctor | grep ^warn", 0, "git does not reach it")
		fix, _, _ = strings.Cut(fix, "\n")
		m.Must(fix + " && " + work)
	}
	for _, harmless := range []string{
		"url.https://github.com/.insteadOf git://github.com/", "url.git@gitlab.com:.pushInsteadOf https://gitlab.com/", "core.gitProxy 'false for kernel.org'",
	} {
		m.Expect(reconnect+harmless+` && safegh connect "$SOCKET" && git fetch`, 0, "gh and git now reach")
	}
	m.Expect("rm ~/.config/safegh/safegh-git-proxy && safegh doctor | grep -A1 ^warn", 0, "its proxy is gone", "safegh connect")
}
