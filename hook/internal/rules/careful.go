package rules

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/safegh/safegh/hook/internal/shell"
)

// careful finds a call that is hard to undo, in a mode that warns.
func careful(c *call) *finding {
	mode, _ := c.mode()
	if !mode.Warns() {
		return nil
	}
	if f := first(c.Commands, func(cmd *shell.Command) *finding {
		for _, risk := range []func(*shell.Command) string{destroys, sendsOut} {
			if what := risk(cmd); what != "" {
				return found(brief(cmd) + " " + what)
			}
		}
		return nil
	}); f != nil {
		return f
	}
	if mcp := c.Call.MCP; mcp != nil && slices.ContainsFunc(nameParts(mcp.Tool), func(part string) bool { return oneOf(part, "send publish deploy") }) {
		return found("the tool " + show(c.Call.Tool) + " " + leaves)
	}
	for _, ch := range c.changes() {
		if !ch.inside(mode.Root) && !strings.HasPrefix(ch.path, shell.Unknown) && !isScratch(ch.path) {
			return found("this changes " + show(ch.actual) + ", which is outside the project")
		}
	}
	for _, ch := range slices.Concat(c.changes(), c.substitutions()) {
		if what := weakens(ch); what != "" {
			return found("this change to " + show(ch.path) + " " + what)
		}
	}
	return nil
}

// isScratch recognises a file at the top of the temporary folder, and what mktemp makes.
func isScratch(path string) bool {
	dir := filepath.Dir(path)
	return dir == "/tmp" || dir == filepath.Clean(os.TempDir()) || strings.HasPrefix(path, "/tmp/tmp."+shell.Unknown)
}

const (
	sqlClients = "psql pgcli mysql mariadb mycli sqlite3 duckdb sqlcmd clickhouse clickhouse-client cockroach cqlsh snowsql bq turso wrangler prisma supabase"
	leaves     = "sends something off this machine, which cannot be taken back"
)

var destructiveSQL = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?im)(?:^|[;=]|-[ce])\s*(?:drop\s+(?:table|database|schema)|truncate)\s`)
})

func destroys(cmd *shell.Command) string {
	g, isGit := readGit(cmd)
	args := shell.Syntax{Flags: "--recursive --force --hard --dry-run", Abbreviates: true}.Read(cmd.Args)
	switch {
	case cmd.Name == "rm" && args.Has("-r", "-R", "--recursive"):
		return "deletes whole folders, for good"
	case isGit && g.command == "reset" && args.Has("--hard"):
		return "discards every uncommitted change"
	case isGit && g.command == "clean" && args.Has("-f", "--force") && !args.Has("-n", "--dry-run"):
		return "deletes untracked files, which git cannot bring back"
	case cmd.Name == "dropdb", oneOf(cmd.Name, sqlClients) && slices.ContainsFunc(append(shell.Texts(cmd.Args), cmd.Stdin.Content().Text), destructiveSQL().MatchString):
		return "drops or empties a table or a database"
	}
	return ""
}

func sendsOut(cmd *shell.Command) string {
	args := shell.Syntax{}.Read(cmd.Args)
	says := func(verbs string) bool {
		return slices.ContainsFunc(args.Operands[:min(len(args.Operands), 3)], func(word shell.Word) bool { return oneOf(word.Text, verbs) })
	}
	_, sends := pushArgs(cmd)
	switch {
	case sends || args.Has("--dry-run", "--help"):
	case isGh(cmd):
		sends = safeghWrites(cmd) || rawGhEffect(cmd) == writes
	case oneOf(cmd.Name, "npm pnpm yarn bun deno lerna changeset cargo poetry uv hatch flit pdm twine gem docker podman helm mvn gradle gradlew dotnet vsce wrangler vercel netlify fly flyctl firebase"):
		sends = says("publish unpublish upload push deploy") && !oneOf(args.Operand(0), "install add i exec logs view info help search") && (cmd.Name != "dotnet" || says("nuget")) ||
			args.Has("--push")
	case strings.HasPrefix(cmd.Name, "python"):
		sends = args.Has("-m") && args.Operand(0) == "twine" && says("upload")
	case oneOf(cmd.Name, "scp rsync"):
		t := readTransfer(cmd)
		sends = isRemote(t.to) && !t.dryRun
	case oneOf(cmd.Name, "aws gsutil gcloud rclone"):
		sends = len(sentFiles(cmd)) > 0 || len(args.Operands) > 2 && says("cp sync copy mv rsync") && isRemote(args.Operand(len(args.Operands)-1))
	default:
		sends = oneOf(cmd.Name, "mail mailx sendmail msmtp mutt") || slices.ContainsFunc(httpRequests(cmd), func(r request) bool {
			host, _, _ := r.split()
			return r.method != methodGet && r.method != methodHead && !oneOf(host, "localhost 127.0.0.1 0.0.0.0 [")
		})
	}
	if sends {
		return leaves
	}
	return ""
}
