package broker_test

import (
	"testing"

	"github.com/safegh/safegh/internal/dev/fakegithub"
	"github.com/safegh/safegh/internal/dev/scenario"
)

func TestEachDoorsStatusForARefusal(t *testing.T) {
	const refused = "gh api repos/stranger/widgets/issues/7/comments -f body=Rebased."
	const curl = `curl -sS -w 'HTTP %{http_code}' -H "Authorization: token ` + fakegithub.Token +
		`" -d '{"body":"Rebased."}' https://api.github.com/repos/stranger/widgets/issues/7/comments`
	t.Run("the wrapper and --gate", func(t *testing.T) {
		m := scenario.NewMachine(t)
		scenario.ExpectText(t, m.Run("safe"+refused).String(), "HTTP 412")
		scenario.OverHTTPS(m)
		scenario.ExpectText(t, m.Must("safegh-run --gate -- "+curl), "foreign-owner", "HTTP 400")
	})
	t.Run("a broker's socket and address", func(t *testing.T) {
		m := scenario.NewMachine(t)
		m.Serve("--listen", "127.0.0.1:0")
		scenario.ExpectText(t, m.Run(refused).String(), "foreign-owner", "HTTP 412")
		m.AddClient("builder")
		m.Must("safegh connect " + m.Broker.Address + " <~/builder.key")
		t.Cleanup(func() { m.Must("safegh connect --undo") })
		scenario.ExpectText(t, m.Run(refused).String(), "foreign-owner", "HTTP 400")
	})
}

func TestAHostWithATrailingDotIsTheSameHost(t *testing.T) {
	m := scenario.NewMachine(t)
	m.Serve("--allow", "acme/*")
	comment := func(host, owner string) string {
		return m.Must(`curl -sS --unix-socket "$SOCKET" -d '{"body":"By ` + host + `"}' http://` + host + "/repos/" + owner + "/widgets/issues/7/comments")
	}
	for _, host := range []string{"api.github.com.", "API.github.com.:443"} {
		scenario.ExpectText(t, comment(host, "acme"), "!refused")
		scenario.ExpectText(t, comment(host, "stranger"), "foreign-owner")
	}
	if writes := m.GitHub.Writes(); len(writes) != 2 {
		t.Errorf("want two writes, and these arrived: %+v", writes)
	}
}
