package programs

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/safegh/safegh/hook/internal/shell"
	"github.com/safegh/safegh/internal/realpath"
)

// A Transfer is what cp, mv and their like are asked to do.
type Transfer struct {
	From       []string
	To         string
	IntoFolder bool
	moves      bool // the sources are removed
	prunes     bool // what they lack is removed from the destination
	DryRun     bool
}

// ReadTransfer reads cp, mv, ln, install, rsync or scp.
func ReadTransfer(cmd *shell.Command) Transfer {
	syntax := shell.Syntax{Flags: "-t= --target-directory= -S= --suffix= -m= --mode= -o= --owner= -g= --group="}
	switch cmd.Name {
	case "rsync":
		syntax = RsyncSyntax
	case "scp":
		syntax = shell.Syntax{Flags: "-i= -o= -P= -F= -J= -l= -c= -S="}
	}
	args := syntax.Read(cmd.Args)
	t := Transfer{From: shell.Texts(args.Operands), moves: cmd.Name == "mv" || args.Has("--remove-source-files")}
	if cmd.Name == "rsync" {
		t.prunes, t.DryRun = RsyncDeletes(args), args.Has("-n", "--dry-run")
	}
	if folder, ok := args.Last("-t", "--target-directory"); ok && folder.Text != "" {
		t.To, t.IntoFolder = folder.Text, true
	} else if last := len(t.From) - 1; last > 0 {
		t.From, t.To = t.From[:last], t.From[last]
		mustBeFolder := last > 1 || strings.HasSuffix(t.To, "/")
		t.IntoFolder = !args.Has("-T", "--no-target-directory") && (mustBeFolder || realpath.IsFolder(cmd.Path(t.To)))
	} else if cmd.Name == "ln" {
		t.To, t.IntoFolder = ".", true
	}
	return t
}

// Destinations returns where each source ends up.
func (t Transfer) Destinations(cmd *shell.Command) []string {
	paths := make([]string, len(t.From))
	for i, from := range t.From {
		paths[i] = t.To
		if contents := cmd.Name == "rsync" && strings.HasSuffix(from, "/"); t.IntoFolder && !contents {
			paths[i] = strings.TrimSuffix(t.To, "/") + "/" + filepath.Base(from)
		}
	}
	return paths
}

// IsRemote recognises host:path.
func IsRemote(operand string) bool {
	host, _, ok := strings.Cut(operand, ":")
	return ok && !strings.Contains(host, "/")
}

// RsyncSyntax lists the flags of rsync that take a value.
var RsyncSyntax = shell.Syntax{
	Flags: "-e= -f= -B= -M= -T= --rsh= --filter= --exclude= --include= --exclude-from= --include-from= " +
		"--files-from= --rsync-path= --chmod= --chown= --link-dest= --backup-dir= --bwlimit= --port= --timeout= " +
		"--log-file= --out-format= --info= --max-delete= --max-size= --password-file=",
}

// RsyncDeletes reports whether rsync would delete what the source lacks.
func RsyncDeletes(args shell.Args) bool {
	return slices.ContainsFunc(args.Flags, func(flag shell.Flag) bool {
		return flag.Name == "--del" || strings.HasPrefix(flag.Name, "--delete")
	})
}
