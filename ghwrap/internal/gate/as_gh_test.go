package gate_test

import (
	"testing"

	"github.com/safegh/safegh/internal/dev/scenario"
)

func TestUnderTheNameGhALiteralIDOnlyHasToBeSeen(t *testing.T) {
	const (
		link  = `mkdir -p ~/link && ln -s "$(command -v safegh)" ~/link/gh && PATH=~/link:$PATH && `
		read  = `id=$(gh pr view 7 --json id --jq .id) && `
		write = ` api graphql -f query="mutation{closePullRequest(input:{pullRequestId:\"$id\"}){clientMutationId}}"`
	)
	scenario.RunEverywhere(t, []scenario.Case{
		{Name: "seen", Line: link + read + "gh" + write, Writes: "closePullRequest"},
		{Name: "unseen", Line: link + "id=$OWN_PR && gh" + write, Rule: "unseen-id"},
		{Name: "as safegh", Line: link + read + "safegh" + write, Rule: "literal-id"},
	})
}
