package gate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/safegh/safegh/ghwrap/internal/write"
	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/lazy"
	"github.com/safegh/safegh/internal/printable"
	"github.com/safegh/safegh/internal/secrets"
)

// A textFault is one thing that can be wrong with a text.
type textFault struct {
	forms []write.Form // of the texts that it is looked for in
	find  func(*textCase, write.Text) *decision.Decision
	local bool // it takes the caller's own files or environment to see
}

var (
	messages   = []write.Form{write.Message}
	forPeople  = []write.Form{write.Message, write.Prose}
	notFiles   = []write.Form{write.Message, write.Prose, write.Value}
	everything = []write.Form{write.Message, write.Prose, write.Value, write.File}
)

var credentialFaults = []textFault{
	{forms: everything, find: holdsToken},
	{forms: everything, find: holdsEnvironment, local: true},
	{forms: notFiles, find: holdsKey}, // a committed file may be a test's fixture
}

// Credentials come first, since the later refusals quote the text.
var textFaults = slices.Concat(credentialFaults, []textFault{
	{forms: messages, find: namesStdin},
	{forms: messages, find: namesFile},
	{forms: messages, find: namesLocalFile, local: true},
	{forms: forPeople, find: isUnexpanded},
	{forms: messages, find: isStandIn},
	{forms: messages, find: hasEscapedBreaks},
	{forms: forPeople, find: hasEscapedBackticks},
})

// A textCase is a case with what is worked out once for all of its texts.
type textCase struct {
	*Case
	environment []secrets.Known
}

func badBody(c *Case) []Finding { return findTextFault(c, textFaults) }

// LocalText is the part of bad-body that only the caller's own machine can see.
func LocalText() Check {
	local := slices.DeleteFunc(slices.Clone(textFaults), func(fault textFault) bool { return !fault.local })
	return Check{Rule: func(c *Case) []Finding { return findTextFault(c, local) }}
}

func findTextFault(c *Case, faults []textFault) []Finding {
	tc := &textCase{Case: c, environment: c.Caller.environmentSecrets()}
	for _, fault := range faults {
		for _, text := range c.Write.Texts {
			if !slices.Contains(fault.forms, text.Form) {
				continue
			}
			if refusal := fault.find(tc, text); refusal != nil {
				return c.Here(refusal)
			}
		}
	}
	return nil
}

func holds(text write.Text, credential string) *decision.Decision {
	if credential == "" {
		return nil
	}
	return decision.Refuse(decision.BadBody, fmt.Sprintf("the %s holds %s", text.Field, credential),
		"The same text passes with the credential taken out.")
}

func holdsToken(c *textCase, text write.Text) *decision.Decision {
	if len(c.Token) < MinTokenLength || !strings.Contains(text.Value, c.Token) {
		return nil
	}
	return holds(text, "this login's token")
}

func holdsEnvironment(c *textCase, text write.Text) *decision.Decision {
	if name := secrets.FindKnown(text.Value, c.environment); name != "" {
		return holds(text, name)
	}
	if !secrets.IsEnvironmentDump(text.Value, c.Caller.Environ) {
		return nil
	}
	return decision.Refuse(decision.BadBody, fmt.Sprintf("the %s holds this shell's environment", text.Field),
		"In double quotes, `env` and $(env) run that command. A quoted heredoc (<<'EOF') keeps them as text. "+
			"The few variables that matter pass by themselves.")
}

func holdsKey(_ *textCase, text write.Text) *decision.Decision {
	return holds(text, secrets.Find(text.Value))
}

// wholly refuses a text for what it is as a whole.
func wholly(text write.Text, is, advice string) *decision.Decision {
	excerpt := printable.Excerpt(strings.TrimSpace(text.Value), 60)
	return decision.Refuse(decision.BadBody, fmt.Sprintf("the whole %s is %q, %s", text.Field, excerpt, is), advice)
}

// gh's commands that take a comment, and have no flag that reads it from a file.
const takesOnlyComment = "{pr,issue}/{close,reopen}"

// fileFlag spells the flag by which the caller's command sends a file's text.
func (c *textCase) fileFlag(name string) string {
	if c.Caller.runs(takesOnlyComment) {
		return `--comment "$(cat ` + shellPath(name) + `)"`
	}
	return "--body-file " + shellPath(name)
}

// shellPath quotes a file's name, but for a leading ~, which only the shell can expand.
func shellPath(name string) string {
	if rest, inHome := strings.CutPrefix(name, "~/"); inHome {
		return `"$HOME"/` + printable.Command(rest)
	}
	return printable.Command(name)
}

func namesStdin(c *textCase, text write.Text) *decision.Decision {
	if body := strings.TrimSpace(text.Value); body != "-" && body != "@-" {
		return nil
	}
	return wholly(text, "which was taken as text and not as standard input",
		c.fileFlag("-")+" reads the body from standard input. With api, -F body=@- does.")
}

// A login has no dot, and a team's name only one slash.
var atFile = lazy.Regexp(`^@(?:[./~$]\S*|\S+\.[A-Za-z]\w*|[^\s/]+/[^\s/]+/\S+)$`)

const notItsText = "a file's name and not its text"

func namesFile(c *textCase, text write.Text) *decision.Decision {
	if !atFile().MatchString(strings.TrimSpace(text.Value)) {
		return nil
	}
	return c.refuseAtFile(text)
}

func (c *textCase) refuseAtFile(text write.Text) *decision.Decision {
	body := strings.TrimSpace(text.Value)
	return wholly(text, notItsText, fmt.Sprintf("With api, %s reads the file, where -f does not. Other commands take %s.",
		"-F body=@"+shellPath(body[1:]), c.fileFlag(body[1:])))
}

// namesLocalFile finds what reads like a mention (@notes) or a command to a bot (/retest)
// and is a file here. A bare name such as README.md can be a real answer.
func namesLocalFile(c *textCase, text write.Text) *decision.Decision {
	body := strings.TrimSpace(text.Value)
	name, isMention := strings.CutPrefix(body, "@")
	isPath := strings.HasPrefix(body, "/") || strings.HasPrefix(body, "./")
	mayBeFile := isMention || isPath
	if !mayBeFile || c.Caller.Stat == nil {
		return nil
	}
	switch info, err := c.Caller.Stat(name); {
	case err != nil || info.IsDir():
		return nil
	case isMention:
		return c.refuseAtFile(text)
	}
	return wholly(text, notItsText,
		c.fileFlag(body)+" sends the file's text. Inside backticks, the name passes.")
}

var unexpanded = lazy.Regexp(`^(?:` + strings.Join([]string{
	`\$[A-Za-z_][\w:]*`,                  // $BODY, and PowerShell's $env:BODY
	`\$\{[^\n{}]*\}`,                     // ${BODY}
	`\$\{[^\n{}]*\{[^\n{}]*\}[^\n{}]*\}`, // ${A:-${B}}, and a workflow's ${{ inputs.body }}
	`\$\((?:[^\n()]|\([^\n()]*\))*\)`,    // $(cat reply.md)
	`\$\(cat +<<(?s:.*)\)`,               // the same with a heredoc
	`\$[@*]`,                             // a script's arguments
	`%[A-Za-z_]\w*%`,                     // cmd's %BODY%
	`\{\{[^\n{}]*\}\}`,                   // a template's {{ body }}
	`\{[A-Za-z_]\w*\}`,                   // Python's {body}
}, "|") + `)$`)

func isUnexpanded(c *textCase, text write.Text) *decision.Decision {
	if !unexpanded().MatchString(strings.Trim(strings.TrimSpace(text.Value), `"'`)) {
		return nil
	}
	advice := "Single quotes keep the shell from expanding it."
	if text.Form == write.Message {
		advice += " " + c.fileFlag("FILE") + " sends a file's text."
	}
	return wholly(text, "which was never expanded", advice)
}

func isStandIn(_ *textCase, text write.Text) *decision.Decision {
	if !standsIn(strings.TrimSpace(text.Value)) {
		return nil
	}
	return wholly(text, "a stand-in for a real text",
		"The real text passes. To try a command without sending it: safegh --dry-run …")
}

// Code spans and Windows paths, where a backslash is meant.
var verbatim = lazy.Regexp("```.*?```|``.*?``|`[^`]*`|\\b[A-Za-z]:(?:\\\\[\\w.$-]{2,})+")

func hasEscapedBreaks(c *textCase, text write.Text) *decision.Decision {
	body := strings.TrimSpace(text.Value)
	if strings.Contains(body, "\n") || strings.Count(verbatim().ReplaceAllString(body, ""), `\n`) < 2 {
		return nil
	}
	return decision.Refuse(decision.BadBody,
		`the body has \n in several places and no real line break, and GitHub would show each as typed`,
		c.fileFlag("-")+" with a quoted heredoc (<<'EOF') keeps real line breaks. Inside backticks, \\n passes.")
}

// hasEscapedBackticks finds a text that was escaped for double quotes, and then put in single
// quotes or a quoted heredoc. One escaped backtick, or some among real ones, can be meant.
func hasEscapedBackticks(_ *textCase, text write.Text) *decision.Decision {
	backticks := strings.Count(text.Value, "`")
	if backticks < 2 || strings.Count(text.Value, "\\`") < backticks {
		return nil
	}
	return decision.Refuse(decision.BadBody,
		fmt.Sprintf("the %s has a backslash before every backtick, so GitHub would show none of it as code", text.Field),
		"In single quotes or a quoted heredoc (<<'EOF'), a backtick needs no backslash.")
}
