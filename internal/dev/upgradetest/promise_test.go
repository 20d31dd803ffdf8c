package upgradetest

import (
	"encoding/json"
	"regexp"
	"slices"
	"testing"
)

// intended lists each place where today's output differs by design, and why.
// In the output of a line that matches, both sides lose what differs matches, except its group "kept".
var intended = []struct{ why, line, differs string }{
	{
		why:     "the digest opens with whether the pull request can merge, and says what to do next",
		line:    `^safegh pr (digest|wait)`,
		differs: `\A(cannot merge|should not merge yet): .*\n|(?m)^next:\n(  .*\n)+`,
	},
	{
		why:     "a dry run shows the write's kinds",
		line:    `--dry-run`,
		differs: `(?m)^  kinds: .*\n`,
	},
	{
		why:     "a reason leaves out IDs that the reader did not type",
		line:    `safegh log`,
		differs: ` \(which holds the \w+ [\w-]+\)`,
	},
	{
		why:     "an edit's entry has the link of what was edited, where it had a dash",
		line:    `^safegh log$`,
		differs: `(?m)(?P<kept>\tsent\t(closeIssue|updateIssue)\t\S+\t-\t)(-|https://\S+)$`,
	},
	{
		why:     "a refusal is printed once, so the message that gh repeats does not name the rule",
		line:    `^safegh api`,
		differs: `(?P<kept>"message":"not sent)(: safegh's rule [a-z-]+ applies| by safegh)`,
	},
	{
		why:     "the released hint printed the later lines of a secret that spans several",
		line:    `^safegh explain 'gh auth token'`,
		differs: `env \| cut -d= -f1|compgen -e`,
	},
	{
		why:     "Cursor's entries fail closed, so no opinion has to be an empty object",
		line:    `safegh hook cursor$`,
		differs: `\A\{\}\n`,
	},
	{
		why:     "the hook tells the model about safegh when a session starts",
		line:    `safegh hook claude SessionStart$`,
		differs: `\A\{"hookSpecificOutput":\{"additionalContext":"Writes to GitHub go through safegh.*\n`,
	},
}

// loneLine is the one line whose exit code differs by design. A lone argument that names no file was
// an error. It runs as shell text, since Claude Code starts no MCP server behind a prefix with a flag.
const loneLine = "safegh-run 'echo b'"

// keepsPromise reports whether a step went as with the released build, but for added JSON fields and intended changes.
func keepsPromise(recorded, got step) bool {
	if recorded.line == loneLine {
		recorded.stdout, recorded.code = "b\n", 0
	}
	if got.code != recorded.code {
		return false
	}
	want, stdout := recorded.stdout, got.stdout
	for _, change := range intended {
		if regexp.MustCompile(change.line).MatchString(recorded.line) {
			differs := regexp.MustCompile(change.differs)
			want, stdout = differs.ReplaceAllString(want, "${kept}"), differs.ReplaceAllString(stdout, "${kept}")
		}
	}
	var old, today any
	areJSON := json.Unmarshal([]byte(want), &old) == nil && json.Unmarshal([]byte(stdout), &today) == nil
	if !areJSON {
		return want == stdout
	}
	return onlyAdds(old, today)
}

// onlyAdds reports whether today is old, with perhaps more fields in its objects.
func onlyAdds(old, today any) bool {
	switch old := old.(type) {
	case map[string]any:
		fields, isObject := today.(map[string]any)
		for key, value := range old {
			if kept, isThere := fields[key]; !isThere || !onlyAdds(value, kept) {
				return false
			}
		}
		return isObject
	case []any:
		items, isList := today.([]any)
		return isList && slices.EqualFunc(old, items, onlyAdds)
	}
	return old == today
}

func TestWhatCountsAsABreak(t *testing.T) {
	for _, c := range []struct {
		name, old, today string
		kept             bool
	}{
		{name: "an added field", old: `[{"a":1}]`, today: `[{"a":1,"b":2}]`, kept: true},
		{name: "a lost field", old: `{"a":null}`, today: `{}`},
		{name: "another value", old: `{"a":1}`, today: `{"a":"1"}`},
		{name: "an added row", old: `[1]`, today: `[1,2]`},
		{name: "null for a list", old: `[]`, today: `null`},
		{name: "an added column", old: "a\tb\n", today: "a\tb\tc\n"},
	} {
		if got := keepsPromise(step{stdout: c.old}, step{stdout: c.today}); got != c.kept {
			t.Errorf("%s: got %v, want %v", c.name, got, c.kept)
		}
	}
}
