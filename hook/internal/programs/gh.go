package programs

import (
	"slices"
	"strings"

	"github.com/safegh/safegh/hook/internal/shell"
	"github.com/safegh/safegh/hook/internal/wordlist"
	"github.com/safegh/safegh/internal/ghargs"
)

// An Effect says whether a request changes anything on GitHub.
type Effect int

// The effects. A request whose command, method or query is unknown may write.
const (
	Reads Effect = iota
	MayWrite
	Writes
)

// ghEffect judges a run of gh, or of safegh as gh.
func ghEffect(cmd *shell.Command) Effect {
	args := GhArgs(cmd)
	texts := shell.Texts(args)
	words := append(ghargs.Words(texts), "", "")
	switch {
	case ghargs.Reads(texts), onlyOpensBrowser(args, words[0], words[1]):
		return Reads
	case words[0] == "api":
		return APIRequest(cmd).Effect()
	case strings.Contains(words[0]+words[1], shell.Unknown):
		return MayWrite
	}
	return Writes
}

// onlyOpensBrowser recognises --web where it leaves the write to the user. gist create --web writes first.
func onlyOpensBrowser(words []shell.Word, group, command string) bool {
	if !wordlist.OneOf(group, "pr issue") || !wordlist.OneOf(command, "create new comment") {
		return false
	}
	const flags = "-a= --assignee= -B= --base= -b= --body= -F= --body-file= -H= --head= -l= --label= -m= --milestone= " +
		"-p= --project= --recover= -r= --reviewer= -T= --template= -t= --title= -R= --repo= --type= --parent="
	args := shell.Syntax{Flags: flags}.Read(words)
	web, given := args.Last("-w", "--web")
	isOn := web.Text == "" || web.Text == "true"
	return given && isOn && !args.Has("--delete-last")
}

// IsSafeghOwn reports whether words name a command that safegh has and gh has not.
func IsSafeghOwn(words []string) bool {
	if len(words) > 1 {
		return words[0] == "pr" && wordlist.OneOf(words[1], "threads digest claims wait reply inline resolve unresolve")
	}
	return wordlist.OneOf(words[0], localCommands+" undo inbox")
}

// SetsUpGh reports whether cmd changes gh's login, settings, aliases or extensions, or the user whose they are.
func SetsUpGh(cmd *shell.Command) bool {
	if !IsGh(cmd) {
		return wordlist.OneOf(cmd.Name, "sudo su doas runuser")
	}
	group, command, _ := strings.Cut(GhCommand(cmd), " ")
	onlyShows := wordlist.OneOf(command, "list ls get status search")
	return group == "connect" || (wordlist.OneOf(group, "auth config alias extension") && !onlyShows)
}

// safegh's commands that do not write to GitHub.
const localCommands = "grant revoke log explain doctor install uninstall hook guard handoff sweep host-limits " +
	"serve connect version"

// SafeghWrites reports whether cmd is a run of safegh that is known to write.
func SafeghWrites(cmd *shell.Command) bool {
	if cmd.Name != "safegh" || len(GhArgs(cmd)) < len(cmd.Args) {
		return false
	}
	texts := shell.Texts(cmd.Args)
	words := append(ghargs.Words(texts), "", "")
	switch {
	case wordlist.OneOf(words[0], localCommands):
		return false
	case words[0] == "pr" && wordlist.OneOf(words[1], "threads digest claims wait"):
		return slices.ContainsFunc(texts, func(arg string) bool { return strings.HasPrefix(arg, "--request") })
	}
	return !slices.Contains(texts, "--dry-run") && ghEffect(cmd) == Writes
}

// SafeghMayWrite reports whether cmd is a run of safegh of which only the gate will know whether it writes.
func SafeghMayWrite(cmd *shell.Command) bool { return SafeghAsGh(cmd) && ghEffect(cmd) == MayWrite }

// SafeghAsGh reports whether cmd is a run of safegh that does a job of gh's, and not one of its own.
func SafeghAsGh(cmd *shell.Command) bool {
	if cmd.Name != "safegh" {
		return false
	}
	group, _, _ := strings.Cut(GhCommand(cmd), " ")
	return !wordlist.OneOf(group, localCommands)
}

// GhArgs returns the arguments without safegh's own leading flag.
func GhArgs(cmd *shell.Command) []shell.Word {
	if cmd.Name == "safegh" && len(cmd.Args) > 0 && cmd.Args[0].Text == "--dry-run" {
		return cmd.Args[1:]
	}
	return cmd.Args
}

// IsGh reports whether cmd takes gh's arguments.
func IsGh(cmd *shell.Command) bool { return cmd.Name == "gh" || cmd.Name == "safegh" }

// GhCommand returns the first two words of a gh command, such as "pr merge".
func GhCommand(cmd *shell.Command) string {
	words := ghargs.Words(shell.Texts(GhArgs(cmd)))
	return strings.Join(words[:min(len(words), 2)], " ")
}

// GhFlags reads the flags that mean the same across gh's commands.
func GhFlags(cmd *shell.Command) shell.Args {
	const flags = "-b= --body= -t= --title= -F= --body-file= --notes= --notes-file= --comment= --subject= " +
		"--description= --match= -R= --repo= -f= --field= --raw-field= --input= -X= --method= -H= --header= " +
		"-q= --jq= --template= -p= --preview= --hostname= --cache="
	return shell.Syntax{Flags: flags}.Read(GhArgs(cmd))
}

// APIRequest reads `gh api`.
func APIRequest(cmd *shell.Command) Request {
	args := GhFlags(cmd)
	r := Request{Method: methodGet, URL: args.Operand(1)}
	input, hasInput := args.Last("--input")
	if hasInput {
		r.Body = cmd.File(input.Text).Text
	}
	for _, flag := range args.Flags {
		typed := flag.Name == "-F" || flag.Name == "--field"
		if !typed && flag.Name != "-f" && flag.Name != "--raw-field" {
			continue
		}
		r.Implied = true
		key, value, _ := strings.Cut(flag.Value.Text, "=")
		if file, ok := strings.CutPrefix(value, "@"); ok && typed {
			value = cmd.File(file).Text
		}
		if key == "query" {
			r.queries = append(r.queries, value)
		} else if strings.Contains(key, shell.Unknown) {
			r.queries = append(r.queries, shell.Unknown)
		}
	}
	r.Implied = r.Implied || hasInput
	if r.Implied {
		r.Method = methodPost
	}
	if method, ok := args.Last("-X", "--method"); ok {
		r.Method, r.Implied = strings.ToUpper(method.Text), false
	}
	// It takes one operand, so a second that is unknown must hold flags.
	if len(args.Operands) > 2 && slices.Contains(shell.Texts(args.Operands), shell.Unknown) {
		r.Method = shell.Unknown
	}
	return r
}

// RawGhEffect judges a run of gh that is not behind safegh. It takes a program
// of unknown name for gh if nothing else has such arguments.
func RawGhEffect(cmd *shell.Command) Effect {
	looksLikeGh := cmd.Name == shell.Unknown && len(cmd.Args) > 1 && wordlist.OneOf(cmd.Args[0].Text, "pr issue gist")
	if cmd.Name == "gh" || looksLikeGh {
		return ghEffect(cmd)
	}
	return Reads
}

// GhPrintsToken reports whether a run of gh puts out its token.
func GhPrintsToken(cmd *shell.Command) bool {
	args := shell.Syntax{Flags: "-h= --hostname= -u= --user= -q= --jq= --json="}.Read(cmd.Args)
	if args.Has("--help") {
		return false
	}
	switch args.Operand(0) + " " + args.Operand(1) {
	case "auth token", "auth git-credential":
		return true
	case "auth status":
		return args.Has("-t", "--show-token")
	case "config get":
		return args.Operand(2) == "oauth_token"
	}
	return false
}
