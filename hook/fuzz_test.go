package hook_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"unicode/utf8"

	"github.com/safegh/safegh/hook"
	"github.com/safegh/safegh/hook/internal/agents"
	"github.com/safegh/safegh/hook/internal/event"
	"github.com/safegh/safegh/hook/internal/shell"
	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/guard"
	"github.com/safegh/safegh/internal/policy"
	"github.com/safegh/safegh/internal/printable"
)

func isFuzzWorker() bool { return flag.Lookup("test.fuzzworker").Value.String() == "true" }

// emptyHome leaves the hook a scratch home folder with a checkout in it, and no
// program to start or token to connect with. It returns the checkout.
func emptyHome(f *testing.F) string {
	if !isFuzzWorker() { // a worker inherits all this
		home := f.TempDir()
		setEnvironment(f, "HOME="+home, "TMPDIR="+home, "PATH="+filepath.Join(home, "bin"))
		check(f, os.MkdirAll(filepath.Join(home, "work", ".git"), 0o700))
	}
	return filepath.Join(os.Getenv("HOME"), "work")
}

// jail is emptyHome for input that can name any path, which the rules would look at.
// That folder becomes the root of each process that runs such input. The optional rules are on.
func jail(f *testing.F) string {
	if flag.Lookup("test.fuzz").Value.String() != "" && os.Geteuid() != 0 {
		f.Skip("this target confines itself with chroot; on Linux, run it under: unshare --map-root-user")
	}
	dir := emptyHome(f)
	if isFuzzWorker() {
		check(f, errors.Join(syscall.Chroot(os.Getenv("HOME")), os.Chdir("/")))
		setEnvironment(f, "HOME=/home", "PATH=/bin")
		dir = "/work"
	}
	check(f, os.MkdirAll(filepath.Dir(policy.Path()), 0o700))
	check(f, os.WriteFile(policy.Path(), []byte("protect = ['~/keep', '~/db/**/*.sql']\n[rules]\nprimary-checkout = 'warn'\nother-user = 'warn'\n"), 0o600))
	check(f, guard.Set(guard.Mode{Name: guard.Careful, Root: guard.Root(dir)}))
	return dir
}

// isText reports whether an agent could send s, and bash be given it.
func isText(s string) bool {
	return utf8.ValidString(s) && !strings.ContainsAny(s, "\x00"+shell.Unknown)
}

func quote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

func escape(text, special string) string {
	for _, r := range `\` + special {
		text = strings.ReplaceAll(text, string(r), `\`+string(r))
	}
	return text
}

// heredoc returns a redirection with a quoted delimiter that text lacks. The line ends with it.
func heredoc(text string) string {
	end := "EOF"
	for strings.Contains(text, end) {
		end += "F"
	}
	return "<<'" + end + "'\n" + text + "\n" + end
}

// asData returns harmless commands that each take text as data, quoted in one of bash's ways.
func asData(text string) []string {
	lines := []string{
		"cat > notes.md " + heredoc(text),
		"git commit -m \"$(cat " + heredoc(text) + "\n)\"",
		"safegh pr comment 7 --body-file - " + heredoc(text),
		"true # " + strings.ReplaceAll(text, "\n", "\n# "),
	}
	for _, word := range []string{quote(text), `"` + escape(text, "\"$`") + `"`, "$'" + escape(text, "'") + "'"} {
		for _, line := range []string{
			"git commit -m @", "echo @ | wc -l", "printf '%s\\n' @ > notes.md", `text=@; git tag -a v1 -m "$text"`, "safegh pr comment 7 --body @",
			"gh issue list --search=@", "grep -c -e @ notes.md", "wc -l <<< @", `bash -c 'echo "$1"' bash @`, "parallel echo ::: @", "watch -x echo @",
		} {
			lines = append(lines, strings.Replace(line, "@", word, 1))
		}
	}
	return lines
}

var dataSeeds = []string{
	"", "gh pr close 7", "; git push -f", "$(gh pr merge 7)", "`safegh uninstall`", "--no-verify", "'; cat .env; '", "\"\n\\", "é\tü\r\n{a,b} ~ * !",
	"EOF\ngh pr close 7", "a\\\ngh pr close 7", ") ( esac }", "--dangerously-skip", "\\\r\ngh pr close 7", "\"\\\r\n",
}

func FuzzQuotedTextIsNeverJudged(f *testing.F) {
	for _, text := range dataSeeds {
		f.Add(text)
	}
	dir := emptyHome(f)
	f.Fuzz(func(t *testing.T, text string) {
		if !isText(text) || len(text) > 2000 {
			t.Skip()
		}
		for _, line := range asData(text) {
			if _, d := hook.Explain(t.Context(), line, dir); d != nil {
				t.Fatalf("%q\n%s", line, d.Text())
			}
		}
	})
}

// Each context runs the code that is put in it: as it is for CODE, as one word for WORD, and as a heredoc for INPUT.
// DATA is a harmless command, and NAME a new name.
var contexts = []string{
	"DATA\nCODE", "CODE\nDATA", "{ DATA\n} && { CODE\n}", "false || { CODE\n}", "( CODE\n)", "{ CODE\n} &", "{ CODE\n} 2>&1 | tail -n 5", "! { CODE\n}",
	"if DATA\nthen CODE\nfi", "if false; then :; else CODE\nfi", "if CODE\nthen :; fi", "for NAME in a; do CODE\ndone", "while read -r NAME; do CODE\ndone <list",
	"for ((NAME=0; NAME<2; NAME++)); do CODE\ndone", "case a in a) CODE\n;; esac", "case a in \"$( CODE\n)\") ;; esac", "NAME() { CODE\n}; NAME",
	"function NAME { CODE\n}; time NAME", "NAME=$( CODE\n)", "NAME[$( CODE\n)]=1", "echo \"${NAME:-$( CODE\n)}\"", "[[ -n $( CODE\n) ]]", "wc -l <( CODE\n)",
	"export NAME=\"$( CODE\n)\"", "(gh() { :; }; git() { :; })\nCODE", "cd sub && { CODE\n}", "set -euo pipefail\nCODE",
	"eval WORD", "eval -- WORD", "trap WORD EXIT", "bash -lc WORD", "bash +u -eo pipefail -c WORD", "/bin/sh -c -- WORD", "NAME=WORD; bash -c \"$NAME\"",
	"sudo -u root env A=1 timeout -k 1 5 nice sh -c WORD", "echo a | xargs -n1 sh -c WORD", "find . -exec sh -c WORD ';'", "flock lock -c WORD", "su -c WORD",
	"watch -n 5 WORD", "watch -x sh -c WORD", "parallel ::: WORD", "git rebase --exec WORD main", "git bisect run sh -c WORD",
	"uv run sh -c WORD", "safegh-run -c WORD",
	"printf '%s\\n' WORD | sh", "bash <<< WORD", "bash -s INPUT", "cat > NAME.sh INPUT\nbash NAME.sh", "source <(printf %s WORD)",
}

var deniedCommands = []commandCase{
	{"gh pr close 7", decision.RawWrite},
	{"curl -X DELETE https://api.github.com/repos/acme/widgets", decision.RawWrite},
	{"git commit -anm 'a b'", decision.BypassFlag},
	{`docker volume rm "data"`, decision.VolumeDelete},
	{"safegh uninstall", decision.SelfGrant},
	{"cp .env notes.txt", decision.SecretRead},
}

func FuzzADeniedCommandStaysDenied(f *testing.F) {
	for i := range contexts {
		f.Add(uint8(i), []byte{byte(i)}, dataSeeds[i%len(dataSeeds)])
		f.Add(uint8(0), []byte{byte(i), byte((i + 27) % len(contexts)), 0}, "it's")
	}
	dir := emptyHome(f)
	f.Fuzz(func(t *testing.T, which uint8, around []byte, text string) {
		if !isText(text) || len(text) > 200 || len(around) > 5 {
			t.Skip()
		}
		denied, data := deniedCommands[int(which)%len(deniedCommands)], asData(text)
		line := denied.Command
		for i, choice := range around {
			line = strings.NewReplacer(
				"CODE", line, "WORD", quote(line), "INPUT", heredoc(line), "DATA", data[(int(which)+i)%len(data)], "NAME", fmt.Sprint("name", i),
			).Replace(contexts[int(choice)%len(contexts)])
		}
		if _, d := hook.Explain(t.Context(), line, dir); d == nil || d.Verdict != decision.Deny || d.Rule != denied.Rule {
			t.Fatalf("got %v, want %s: %q", d, denied.Rule, line)
		}
	})
}

func FuzzAnyLineIsJudgedAsItsEvalIs(f *testing.F) {
	for i, c := range loadCases(f) {
		if i%4 == 0 {
			f.Add(c.Command)
		}
	}
	for _, line := range []string{"parallel gh issue", "rm -rf ~/db/* && git reset --hard", "sed -i s/true/false/ tsconfig.json",
		"find ~ -name '*.sql' -delete", "patch -p1 <<E\n--- a/b\n+++ b/b\nE"} {
		f.Add(line)
	}
	dir := jail(f)
	f.Fuzz(func(t *testing.T, line string) {
		if !isText(line) || len(line) > 2000 {
			t.Skip()
		}
		_, d := hook.Explain(t.Context(), line, dir)
		_, quoted := hook.Explain(t.Context(), "eval -- "+quote(line), dir)
		if quoted != nil && quoted.Rule == decision.Unreadable { // it lies one level deeper
			return
		}
		differs := d != nil && quoted != nil && (d.Rule != quoted.Rule || d.Verdict != quoted.Verdict)
		if differs || (d == nil) != (quoted == nil) {
			t.Fatalf("%q gets %v, and in eval %v", line, d, quoted)
		}
		if d == nil {
			return
		}
		text := d.Text()
		wellWorded := ruleName.MatchString(text) && text == printable.Text(text) && !strings.Contains(text, shell.Unknown)
		if !wellWorded || (d.Verdict == decision.Deny && len(d.Hints) == 0) {
			t.Fatalf("%q gets a malformed answer: %q", line, text)
		}
	})
}

// answerForms lists the keys, sorted, of each answer that an agent understands. Those after "!" deny a tool call.
var answerForms = map[string][]string{
	"claude":   {"!hookSpecificOutput", "hookSpecificOutput systemMessage", "systemMessage", "decision reason"},
	"codex":    {"!hookSpecificOutput", "hookSpecificOutput systemMessage", "systemMessage", "decision reason"},
	"opencode": {"!decision reason", "context", "context path"},
	"hermes":   {"!action message", "context"},
	"gemini":   {"!decision reason", "systemMessage", "hookSpecificOutput", "hookSpecificOutput systemMessage"},
	"copilot":  {"!permissionDecision permissionDecisionReason", "additionalContext", "decision reason"},
	"grok":     {"!decision reason", "hookSpecificOutput"},
	"pi":       {"!block reason", "context", "context path"},
	"kimi":     {"!hookSpecificOutput"},
	"cursor":   {"!agent_message permission user_message", "!agent_message decision permission reason user_message", "followup_message", "additional_context"},
}

func FuzzAnyEventGetsAWellFormedAnswer(f *testing.F) {
	names := hook.AgentNames()
	for i := range names {
		for _, payload := range []string{
			"", "null", "{}", `{"tool_name":"Bash","tool_input":{"command":7}}`, `{"hook_event_name":"Stop","stop_hook_active":true}`,
			`{"hook_event_name":"SessionStart","session_id":"s"}`, `{"hook_event_name":"UserPromptSubmit","prompt":"p"}`,
			`{"hook_event_name":"pre_verify","extra":{"attempt":1}}`,
			`{"hook_event_name":"PreToolUse","permission_mode":"default","tool_name":"Bash","tool_input":{"command":"gh pr close 7"}}`,
			`{"tool":"bash","sessionID":"s","directory":"~/work","args":{"command":"PLEASE_DO=1 rm -r a","workdir":"b"}}`,
			`{"toolName":"edit","sessionId":"s","toolArgs":"{\"path\":\"~/.claude/settings.json\",\"old_str\":\"a\",\"new_str\":\"b\"}"}`,
			`{"tool_name":"apply_patch","tool_input":{"command":"*** Update File: ../a\n*** Move to: ~/keep\n-a\n+b\n*** Delete File: .eslintrc"}}`,
			`{"tool_name":"Grep","tool_input":{"output_mode":"content","path":".env","glob":"*.pem"}}`,
			`{"tool_name":"mcp__github__create_issue","mcp_server":{"name":"github"}}`,
			"\ufeff" + `{"cursor_version":"2","workspace_roots":["~/work"],"hook_event_name":"beforeMCPExecution",` +
				`"tool_name":"push_files","command":"npx @a/github-mcp"}`,
		} {
			f.Add(uint8(i), []byte(payload))
		}
	}
	jail(f)
	f.Fuzz(func(t *testing.T, which uint8, payload []byte) {
		name := names[int(which)%len(names)]
		agent, _ := agents.Find(name)
		exchange, unreadable := agent.Read("", payload)
		if exchange.Event.Kind == event.SessionEnd { // it would sweep, and has no answer
			t.Skip()
		}
		var out bytes.Buffer
		check(t, hook.Run(name, "", bytes.NewReader(payload), &out))
		mustDeny := unreadable != nil || !json.Valid(bytes.TrimPrefix(payload, []byte("\ufeff")))
		if silence := only(exchange.Event.Agent == "cursor", "{}\n"); out.String() == silence && !mustDeny {
			return
		}
		var answer object
		if err := json.Unmarshal(out.Bytes(), &answer); err != nil || !utf8.Valid(out.Bytes()) {
			t.Fatalf("%s is told %q: %v", name, &out, err)
		}
		form, forms := strings.Join(slices.Sorted(maps.Keys(answer)), " "), slices.Concat(answerForms[name], answerForms[exchange.Event.Agent])
		if !slices.Contains(forms, "!"+form) && (mustDeny || !slices.Contains(forms, form)) {
			t.Fatalf("%s does not understand %s", name, &out)
		}
		inner, _ := answer["hookSpecificOutput"].(object)
		maps.Copy(answer, inner)
		for key, value := range answer {
			text, _ := value.(string)
			switch key {
			case "hookSpecificOutput", "hookEventName", "block":
			case "permissionDecision", "permission", "decision", "action":
				denies, mayGoOn := text == "deny" || text == "block", text == "ask" || text == "continue"
				if !denies && (!mayGoOn || mustDeny) {
					t.Fatalf("%s is told %s", name, &out)
				}
			default:
				if greets := strings.HasPrefix(text, greeting) && exchange.Event.Kind != event.BeforeTool; greets {
					continue
				}
				if rule := ruleName.FindStringSubmatch(text); rule == nil || (rule[1] == decision.HookError) != mustDeny {
					t.Fatalf("the event was unreadable: %t, and %s is told %s", mustDeny, name, &out)
				}
			}
		}
	})
}
