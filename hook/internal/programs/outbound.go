package programs

import (
	"slices"
	"strings"

	"github.com/safegh/safegh/hook/internal/shell"
	"github.com/safegh/safegh/hook/internal/wordlist"
)

const publishers = "npm pnpm yarn bun deno lerna changeset cargo poetry uv hatch flit pdm twine gem " +
	"docker podman helm mvn gradle gradlew dotnet vsce wrangler vercel netlify fly flyctl firebase"

// SendsOff reports whether cmd pushes, publishes, uploads or mails something.
func SendsOff(cmd *shell.Command) bool {
	if _, pushes := PushArgs(cmd); pushes {
		return true
	}
	args := shell.Syntax{}.Read(cmd.Args)
	switch {
	case args.Has("--dry-run", "--help"):
		return false
	case IsGh(cmd):
		return SafeghWrites(cmd) || RawGhEffect(cmd) == Writes
	case wordlist.OneOf(cmd.Name, publishers):
		return publishes(cmd.Name, args)
	case strings.HasPrefix(cmd.Name, "python"):
		return args.Has("-m") && args.Operand(0) == "twine" && hasVerb(args, "upload")
	case wordlist.OneOf(cmd.Name, "scp rsync"):
		tr := ReadTransfer(cmd)
		return IsRemote(tr.To) && !tr.DryRun
	case wordlist.OneOf(cmd.Name, cloudStorage):
		copies := len(args.Operands) > 2 && hasVerb(args, "cp sync copy mv rsync")
		return len(SentFiles(cmd)) > 0 || (copies && IsRemote(args.Operand(len(args.Operands)-1)))
	case wordlist.OneOf(cmd.Name, "mail mailx sendmail msmtp mutt"):
		return true
	}
	return slices.ContainsFunc(HTTPRequests(cmd), func(r Request) bool {
		host, _, _ := r.Split()
		isLocal := wordlist.OneOf(host, "localhost 127.0.0.1 0.0.0.0 [") // "[" is all that is left of [::1]
		return r.Method != methodGet && r.Method != methodHead && !isLocal
	})
}

// hasVerb looks among the first operands, since a command can have several words, as docker image push has.
func hasVerb(args shell.Args, verbs string) bool {
	return wordlist.AnyOf(shell.Texts(args.Operands[:min(len(args.Operands), 3)]), verbs)
}

func publishes(program string, args shell.Args) bool {
	switch {
	case args.Has("--push"):
		return true
	case wordlist.OneOf(args.Operand(0), "install add i exec logs view info help search"): // what follows is a name
		return false
	case program == "dotnet" && !hasVerb(args, "nuget"): // its publish only builds
		return false
	}
	return hasVerb(args, "publish unpublish upload push deploy")
}
