package broker_test

import (
	"testing"

	"github.com/safegh/safegh/internal/dev/scenario"
)

func TestEachDoorsStatusForARefusal(t *testing.T) {
	const refused = "gh api repos/stranger/widgets/issues/7/comments -f body=Rebased."
	t.Run("the wrapper and --gate", func(t *testing.T) {
		m := scenario.NewMachine(t)
		scenario.ExpectText(t, m.Run("safe"+refused+" -i").String(), "412")
		scenario.OverHTTPS(m)
		scenario.ExpectText(t, m.Run("safegh-run --gate -- "+refused).String(), "foreign-owner", "HTTP 400")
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
