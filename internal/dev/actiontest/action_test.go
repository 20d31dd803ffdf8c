package actiontest

import (
	"os"
	"strings"
	"testing"

	"github.com/safegh/safegh/internal/dev/fakegithub"
	"github.com/safegh/safegh/internal/dev/scenario"
)

func (j *job) expectWrites(want string) {
	j.T.Helper()
	if got := strings.Join(j.Arrived(), " "); got != want {
		j.T.Errorf("arrived: %q, want %q", got, want)
	}
}

func TestAJobWritesToItsOwnRepositoryAlone(t *testing.T) {
	for _, environment := range []string{"github-hosted", "self-hosted"} {
		t.Run(environment, func(t *testing.T) {
			j := newJob(scenario.NewMachine(t))
			j.Setenv("RUNNER_ENVIRONMENT", environment)
			// The runner's variables open nothing by themselves.
			j.expect(j.step(`safegh issue comment 1 -R acme/widgets --body "Too early."`), 3)
			j.setUp(inputs{"preset": "standard"})
			j.expect(j.comment("acme/widgets"), 0, "#issuecomment-", "!safegh:")
			j.expect(j.step(`safegh api repos/acme/widgets/issues/7/comments -f body="Thanks, @hubot."`), 0, "!safegh:")
			j.expect(j.comment("acme/widgets"), 3, "refused (duplicate)")
			j.expect(j.comment("stranger/widgets"), 3, "refused (no-checkout)")
			j.expectWrites("addComment POST")
			scenario.ExpectText(t, j.finish(), "2 sent", "acme/widgets#1", "no-checkout", "stranger/widgets", "!"+fakegithub.ActionsToken)
		})
	}
}

func TestAnEnterpriseJobIsOnItsOwnServer(t *testing.T) {
	j := newJob(scenario.NewMachine(t))
	j.Setenv("GITHUB_SERVER_URL", "https://ghes.example.com")
	j.Setenv("GH_ENTERPRISE_TOKEN", fakegithub.ActionsToken)
	j.setUp(nil)
	j.expect(j.comment("acme/widgets"), 0, "https://ghes.example.com/acme/widgets")
	j.expect(j.comment("github.com/acme/widgets"), 3, "no-checkout")
	j.expectWrites("addComment")
}

func TestTheRunnersPolicyHolds(t *testing.T) {
	const noClosing = "[[writes]]\nkinds = ['close']\n"
	for name, policy := range map[string]string{
		"a list":       "# allow = ['x']\nallow = [ # ours\n  'stranger/widgets',\n]\n" + noClosing,
		"a quoted key": "keep = 3\n 'allow'=['stranger/widgets#1']\n" + noClosing,
		"Notepad":      "\ufeffallow = [\"stranger/*\"]\r\n" + noClosing,
	} {
		t.Run(name, func(t *testing.T) {
			j := newJob(scenario.NewMachine(t))
			j.Policy(policy)
			j.setUp(nil)
			j.expect(j.comment("acme/widgets"), 0)
			j.expect(j.comment("stranger/widgets"), 0)
			j.expect(j.step("gh issue close 1 -R acme/widgets"), 3, "write-policy")
			if got := read(t, j.Home, ".config/safegh/policy.toml"); got != policy {
				t.Errorf("the runner's policy became %q", got)
			}
		})
	}
}

func TestNothingOutlastsAJobThatNeverFinishes(t *testing.T) {
	m := scenario.NewMachine(t)
	m.Policy("[rules]\nbad-body = 'deny'\n")
	first := newJob(m)
	m.Write("~/.config/other tool/settings", "kept")
	first.setUp(inputs{"allow": "acme-labs/*,, \r\nstranger/*\n"})
	first.setUp(inputs{"allow": "acme/docs"})
	first.expect(first.comment("stranger/widgets"), 0)

	first.expect(first.step(`cat "$XDG_CONFIG_HOME/other tool/settings"`), 0, "kept")

	next := newJob(m)
	next.Setenv("GITHUB_REPOSITORY", "acme/docs")
	next.setUp(nil)
	next.expect(next.comment("acme/widgets"), 3, "no-checkout")
	scenario.ExpectText(t, next.finish(), "1 refused", "!stranger")
	next.expect(next.comment("stranger/widgets"), 3, "no-checkout")
}

func TestHooksAreLeftAsTheyWere(t *testing.T) {
	m := scenario.NewMachine(t)
	m.Write("~/.claude/settings.json", "{\"model\": \"opus\"}\n")
	m.Must("safegh install gemini")
	const settings = "cat ~/.claude/settings.json ~/.gemini/settings.json"
	before := m.Must(settings)
	j := newJob(m)
	j.setUp(inputs{"preset": "standard"})
	j.expect(j.step("cat ~/.claude/settings.json"), 0, "!safegh")
	j.setUp(inputs{"agents": "claude, gemini"})
	j.expect(j.step("cat ~/.claude/settings.json"), 0, "safegh-hook", "opus")
	j.finish()
	if after := m.Must(settings); after != before {
		t.Errorf("the settings were\n%s\nand are\n%s", before, after)
	}
}

func TestBadInputFailsTheStep(t *testing.T) {
	for _, c := range []struct {
		name, policy, says string
		with               inputs
	}{
		{name: "a quote", with: inputs{"allow": `acme/x","stranger`}, says: "has a quote"},
		{name: "a command", with: inputs{"allow": "$(touch${IFS}ran)"}, says: "not a target"},
		{name: "no such preset", with: inputs{"preset": "strict; touch ran"}, says: "must be basic or standard"},
		{name: "a lower preset", policy: "preset = 'standard'", with: inputs{"preset": "basic"}, says: "cannot lower"},
		{name: "a flag for an agent", with: inputs{"agents": "--allow=all"}, says: "--allow=all"},
		{name: "a broken policy", policy: "alow = []", says: "policy is broken"},
		{name: "UTF-16", policy: "\xff\xfe#\x00", says: "UTF-16"},
	} {
		t.Run(c.name, func(t *testing.T) {
			j := newJob(scenario.NewMachine(t))
			j.Policy(c.policy)
			r := j.uses("setup", c.with)
			if r.Code == 0 {
				t.Errorf("it passed: %s", r)
			}
			scenario.ExpectText(t, r.Stdout+r.Stderr, c.says)
			j.expect(j.step("test ! -e ran"), 0)
			scenario.ExpectText(t, j.finish(), "### safegh")
		})
	}
}

func TestTheLogStaysTextOnThePage(t *testing.T) {
	j := newJob(scenario.NewMachine(t))
	j.setUp(nil)
	j.Setenv("BODY", "```\r# Big\n<img src=x> [a](b)")
	j.expect(j.step(`gh issue comment 1 -R acme/widgets --body "$BODY"`), 0)
	page := j.finish()
	scenario.ExpectText(t, page, "### safegh\n\n    ", "```", "!\r")
	for line := range strings.Lines(strings.TrimPrefix(page, "### safegh\n")) {
		if line != "\n" && !strings.HasPrefix(line, "    ") {
			t.Errorf("this line is Markdown: %q", line)
		}
	}
}

func TestItBuildsSafeghFromItsOwnSource(t *testing.T) {
	j := newJob(scenario.NewMachine(t))
	j.onlyPrograms("go", "gh", "git")
	j.lendGo()
	j.Setenv("GOOS", "windows") // for the job's own code
	j.setUp(nil)
	j.expect(j.step("command -v safegh safegh-hook safegh-run gh"), 0, j.temp+"/safegh/bin/safegh-run", j.temp+"/safegh/bin/gh")
	j.expect(j.comment("acme/widgets"), 0)
	scenario.ExpectText(t, j.finish(), "1 sent")
}

func TestItSaysWhatIsMissing(t *testing.T) {
	j := newJob(scenario.NewMachine(t))
	j.onlyPrograms()
	if _, err := os.Stat("/usr/bin/go"); err == nil {
		t.Skip("Go is among the system's programs")
	}
	j.expect(j.uses("setup", nil), 1, "actions/setup-go")
	scenario.ExpectText(t, j.finish(), "was not set up")
}
