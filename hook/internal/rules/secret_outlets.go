package rules

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/safegh/safegh/hook/internal/shell"
)

var searchSyntax = shell.Syntax{Flags: "-e= -f= -A= -B= -C= -m= -g= -t= -T= --regexp= --file= --glob= --type= --include= --exclude= --exclude-dir= --max-count= " +
	"--context= --after-context= --before-context= --max-columns= --max-depth= --type-not= --sort= --replace="}

// printedFiles returns the files whose text cmd would put out, with "-" if it passes on what it is piped.
func printedFiles(cmd *shell.Command) []string {
	var files []string
	switch {
	case oneOf(cmd.Name, searchers):
		args := searchSyntax.Read(cmd.Args)
		if args.Has("-q", "--quiet", "--silent", "-c", "--count", "-l", "--files-with-matches", "--files-without-match", "--files") || args.Has("-L") && cmd.Name != "rg" {
			return nil
		}
		if files = shell.Texts(args.Operands); !args.Has("-e", "-f", "--regexp", "--file") && len(files) > 0 {
			files = files[1:]
		}
		files = append(files, slices.DeleteFunc(shell.Texts(args.Values("--include", "-g", "--glob")), func(glob string) bool { return strings.HasPrefix(glob, "!") })...)
	case oneOf(cmd.Name, scripters):
		var inPlace bool
		if files, inPlace = scriptInputs(cmd); inPlace {
			return nil
		}
	case oneOf(cmd.Name, "tee xargs tr"):
	case oneOf(cmd.Name, printers):
		args := shell.Syntax{}.Read(cmd.Args)
		if files = shell.Texts(args.Operands); cmd.Name == "diff" && args.Has("-q", "--brief", "--quiet", "--stat") {
			return nil
		}
	case cmd.Name == "git":
		g, _ := readGit(cmd)
		for _, arg := range g.args {
			if _, file, inCommit := strings.Cut(arg.Text, ":"); inCommit && oneOf(g.command, "show cat-file") {
				files = append(files, file)
			} else if arg.Text == "--no-index" && g.command == "diff" {
				return printedFiles(&shell.Command{Name: "diff", Args: g.args, Stdin: cmd.Stdin})
			}
		}
		return files
	case cmd.Name == "openssl":
		return opensslKey(shell.Texts(cmd.Args))
	case cmd.Name == "dd":
		files = ddOperands(cmd, "if=")
	default:
		return nil
	}
	if cmd.Stdin.Kind == shell.File {
		files = append(files, cmd.Stdin.Path)
	}
	return append(files, "-")
}

// opensslKey returns the file whose private key openssl would print. Its flags have one dash, and do not cluster.
func opensslKey(args []string) []string {
	has := func(flag string) bool { return slices.Contains(args, flag) }
	in := slices.Index(args, "-in") + 1
	if in == 0 || in == len(args) || !oneOf(args[0], "rsa dsa ec pkey pkcs8") || has("-out") || has("-pubin") || !has("-text") && (has("-noout") || has("-pubout")) {
		return nil
	}
	return []string{args[in]}
}

// sentFiles returns the files that cmd would post or pack, with "-" if it does so with what it is piped.
func sentFiles(cmd *shell.Command) []string {
	var files []string
	switch {
	case oneOf(cmd.Name, senders):
		files = []string{"-"}
	case cmd.Name == "tar" && readTar(cmd).Has("-c", "--create"):
		files = shell.Texts(readTar(cmd).Operands)
	case cmd.Name == "zip":
		files = shell.Texts(cmd.Args)
		if excluded := slices.Index(files, "-x"); excluded >= 0 {
			files = files[:excluded]
		}
	case oneOf(cmd.Name, "aws gsutil gcloud rclone"):
		files = uploadedFiles(shell.Texts(shell.Syntax{Flags: "--exclude= --include="}.Read(cmd.Args).Operands))
	case isGh(cmd):
		files = ghSentFiles(cmd)
	}
	for _, r := range httpRequests(cmd) {
		files = append(files, r.files...)
	}
	if cmd.Stdin.Kind == shell.File && slices.Contains(files, "-") {
		files = append(files, cmd.Stdin.Path)
	}
	return files
}

// uploadedFiles returns what a cloud storage tool would copy to a bucket.
func uploadedFiles(args []string) []string {
	verb := slices.IndexFunc(args, func(arg string) bool { return oneOf(arg, "cp mv copy copyto") })
	bucket := slices.IndexFunc(args, func(arg string) bool { return strings.Contains(arg, ":") })
	if verb < 0 || bucket <= verb {
		return nil
	}
	return args[verb+1 : bucket]
}

func ghSentFiles(cmd *shell.Command) []string {
	args := ghFlags(cmd)
	switch command := ghCommand(cmd); {
	case strings.HasPrefix(command, "secret "): // stored encrypted, which is what secrets are for
		return nil
	case command == "gist create" || command == "gist new":
		return append(shell.Texts(args.After(2)), "-")
	case command == "release upload" || command == "release create":
		return shell.Texts(args.After(3))
	}
	files := shell.Texts(args.Values("-F", "--field", "--body-file", "--notes-file", "--input"))
	for i, value := range files {
		if _, file, isField := strings.Cut(value, "=@"); isField {
			files[i] = file
		}
	}
	return files
}

// sentWords returns the words that cmd would post. A header is how a token is meant to be sent.
func sentWords(cmd *shell.Command) []shell.Word {
	if isGh(cmd) && !strings.HasPrefix(ghCommand(cmd), "secret ") {
		return ghFlags(cmd).Values("-b", "--body", "-t", "--title", "--notes", "--comment", "-f", "-F", "--field", "--raw-field")
	}
	if requests := httpRequests(cmd); len(requests) > 0 {
		return requests[0].data
	}
	return nil
}

// strayCopies returns the sources of a copy that would not be guarded where it ends up.
// folders are those that the line has made by then.
func (c *call) strayCopies(cmd *shell.Command, folders map[string]bool) []string {
	if !oneOf(cmd.Name, "cp mv install rsync scp") {
		return nil
	}
	t := readTransfer(cmd)
	t.intoFolder = t.intoFolder || folders[cmd.Path(t.to)]
	var stray []string
	for i, to := range t.destinations(cmd) {
		from, path := cmd.Path(t.from[i]), cmd.Path(to)
		stays := c.kindByName(path) == envFile || c.kindByName(path) != "" && filepath.Dir(path) == filepath.Dir(from) || filepath.Base(filepath.Dir(path)) == ".ssh"
		if !t.dryRun && (isRemote(t.to) || !stays) {
			stray = append(stray, t.from[i])
		}
	}
	return stray
}
