package gate_test

import (
	"testing"

	"github.com/safegh/safegh/internal/dev/scenario"
)

func TestCredentialsInAnyText(t *testing.T) {
	const token = `"Run it with $(gh auth token)"`
	scenario.Run(t, []scenario.Case{
		{Line: "safegh release create v2 -n " + token, Rule: "bad-body", Says: scenario.Says("this login's token")},
		{Line: "safegh pr merge 7 --squash -b " + token, Rule: "bad-body"},
		{Line: "safegh api repos/acme/widgets/milestones -f title=" + token, Rule: "bad-body"},
		{Line: "gh auth token >t.txt; safegh gist create t.txt 2>err; code=$?; grep -A1 refused err >&2; exit $code", Rule: "bad-body"},
		{Line: "gh auth token >t.txt; safegh release upload v1.0.0 t.txt", Rule: "bad-body"},
		{Line: `printf '{"content":"%s"}' "$(gh auth token)" | safegh api repos/acme/widgets/git/blobs --input -`, Rule: "bad-body"},
		{Line: `safegh api repos/acme/widgets/dispatches -f "client_payload[secret]=$(gh auth token)"`, Rule: "bad-body"},
		{Line: `safegh variable set KEY --body "$(gh auth token)"`, Rule: "bad-body"},
		{Line: `safegh api -X PUT repos/acme/gadgets/contents/a -f message=Add -f content="$(gh auth token | base64)"`, Rule: "bad-body"},

		{Line: `safegh secret set KEY --body "$(gh auth token)"`, Writes: "PUT"},
		{Line: "safegh release create v2 -n 'Tokens start with gho_.'", Writes: "POST"},
	})
}

func TestTheEnvironmentInAText(t *testing.T) {
	const (
		password = "c0rrect-h0rse-battery"
		set      = "export DB_PASSWORD=" + password + " PGPASSWORD=postgres; "
		comment  = "safegh pr comment 7 --body "
	)
	names := scenario.Says("the value of $DB_PASSWORD")
	scenario.RunEverywhere(t, []scenario.Case{
		{Name: "a value", Line: set + comment + `"Log in with $DB_PASSWORD"`, Rule: "bad-body", Says: names, Omits: scenario.Says(password)},
		{
			Name: "in a dry run", Line: set + `safegh --dry-run pr comment 7 --body "$DB_PASSWORD"`,
			Rule: "bad-body", Says: names, Omits: scenario.Says(password),
		},
		{Name: "all of it", Line: comment + `"It fails in $(env)"`, Rule: "bad-body", Says: scenario.Says("environment")},
		{Name: "a common value", Line: set + comment + `"It needs postgres, and HOME=$HOME"`, Writes: "addComment"},
	})
}

func TestQuotingSlips(t *testing.T) {
	scenario.Run(t, []scenario.Case{
		{Line: "safegh issue create --title '$TITLE' --body 'It crashes.'", Rule: "bad-body", Says: scenario.Says("the whole title")},
		{Line: "safegh release create v2 --notes '${NOTES}'", Rule: "bad-body"},
		{Line: "safegh pr edit 7 --body 'Call \\`Load\\` first.'", Rule: "bad-body", Says: scenario.Says("every backtick")},
		{Line: "safegh issue create --title '$HOME is unset' --body 'Call `Load` first.'", Writes: "createIssue"},
		{Line: "safegh variable set GREETING --body '$USER'", Writes: "POST"},
	})
}
