package gate

import (
	"os"
	"strings"
	"testing"

	"github.com/safegh/safegh/ghwrap/internal/write"
)

func judgeText(text write.Text) (reason, hint string) {
	caller := Caller{Stat: os.Stat, Environ: []string{"DB_PASSWORD=c0rrect-h0rse-battery", "PGPASSWORD=postgres", "HOME=/home/mona"}}
	for _, found := range badBody(&Case{Write: &write.Write{Texts: []write.Text{text}}, Caller: caller, Token: "0123456789abcdef-own-token"}) {
		return found.Reason, strings.Join(found.Hints, " ")
	}
	return "", ""
}

func TestBadBodies(t *testing.T) {
	secret := strings.Repeat("a1B2", 9)
	for want, bodies := range map[string][]string{
		"stand-in": {"placeholder", " Placeholder.\n", "TEST", "test comment", "TODO", "<body>", "[placeholder]", "YOUR_COMMENT_HERE", "reply goes here", "...",
			"undefined", "[object Object]",
			"# Placeholder", "TODO:", "“placeholder”", "test2", "placeholder 1", "This is a placeholder.", "just a test comment", "test, please ignore",
			"Placeholder (ignore)", "<!-- placeholder -->"},
		"standard input": {"-", "@-", "@-\n"},
		"file's name":    {"@notes/reply.md", "@reply.txt", "@/tmp/body", "@./body", "@~/body", "@a/b/c", "@rule_body_test.go", "./rule_body_test.go", "/dev/null"},
		"never expanded": {"$BODY", "${BODY}", `"$body"`, "$(cat reply.md)", "{{ body }}", "${{ inputs.body }}", "%BODY%", "$@", "$(cat <<'EOF'\nFixed.\nEOF\n)"},
		"line break":     {`Why\n\n- one`, `Option A:\n\n- one`, "a\\nb\\nc\n"},
		"every backtick": {"Use \\`make\\` here", "Run:\n\\`\\`\\`sh\nmake\n\\`\\`\\`"},
		"$DB_PASSWORD":   {"Connect with c0rrect-h0rse-battery as admin"},
		"holds": {
			"Use ghp_" + secret, "github_pat_11" + secret, "key: AKIA" + strings.Repeat("A2", 8), "```\nnpm_" + secret + "\n```",
			"-----BEGIN RSA PRIVATE KEY-----\n" + secret, "sk-ant-api03-" + secret, "it is 0123456789abcdef-own-token",
		},
		"": {
			"", " ", "LGTM", "Done.", "+1", "WIP", "?", "/test", "Tested.", "Added a test", "The placeholder is gone", "`test`", "$5",
			"rule_body_test.go", "/tmp", "Flaky test, please ignore", "Safe to ignore", "Test 3 fails",
			"@reviewer", "@reviewer thanks", "@acme/maintainers", "@dependabot rebase", "- one", "$HOME is unset here",
			"Split on `\\n` or `\\r\\n`", `One \n only`, "Real\nlines with \\n and \\n", `See C:\new\notes`,
			"${VAR} is not expanded in ${OTHER}", "$(pwd) breaks in make (Windows)",
			"One \\` is literal", "Escape as \\`x\\` inside `sh`", "The password is postgres, in /home/mona", "Set $DB_PASSWORD first",
			"Tokens start with ghp_", "export GH_TOKEN=ghp_" + strings.Repeat("x", 36), "It begins -----BEGIN PRIVATE KEY----- as usual", "risk-" + secret + secret,
		},
	} {
		for _, body := range bodies {
			reason, hint := judgeText(write.Text{Field: "body", Value: body, Form: write.Message})
			if (reason == "") != (want == "") || !strings.Contains(reason, want) || (hint == "") != (want == "") {
				t.Errorf("%q: got %q, want %q", body, reason, want)
			}
			if strings.Contains(reason+hint, secret) {
				t.Errorf("%q: the refusal repeats the credential", body)
			}
		}
	}
	if reason, _ := judgeText(write.Text{Field: "title", Value: "test", Form: write.Prose}); reason != "" {
		t.Errorf("a title is not a body, yet: %s", reason)
	}
}
