package programs

import (
	"path/filepath"
	"strconv"
	"strings"

	"github.com/safegh/safegh/hook/internal/patch"
	"github.com/safegh/safegh/hook/internal/shell"
	"github.com/safegh/safegh/internal/realpath"
)

// patchChanges returns what patch or apply_patch would write, and remove.
func patchChanges(cmd *shell.Command) (written, removed []string) {
	if cmd.Name == "apply_patch" {
		return patchedFiles(strings.Join(append(shell.Texts(cmd.Args), patchText(cmd, "-")), "\n"), ".", 0)
	}
	args := shell.Syntax{Flags: "-p= -i= -d= -F= -r= --strip= --input= --directory="}.Read(cmd.Args)
	dir, _ := args.Last("-d", "--directory")
	if args.Has("--dry-run") {
		return nil, nil
	} else if len(args.Operands) > 0 {
		return []string{shell.Spelled(dir.Text, args.Operand(0))}, nil
	}
	input, _ := args.Last("-i", "--input")
	return patchedFiles(patchText(cmd, input.Text), dir.Text, stripLevel(args))
}

func gitApplyChanges(cmd *shell.Command, g Git) (written, removed []string) {
	args := shell.Syntax{Flags: "-p= --directory= --include= --exclude="}.Read(g.Args)
	if !ChangesCheckout(g) || args.Has("--cached") {
		return nil, nil
	}
	dir, _ := args.Last("--directory")
	return patchedFiles(patchText(cmd, args.Operand(0)), filepath.Join(g.Dir, dir.Text), stripLevel(args))
}

func stripLevel(args shell.Args) int {
	given, _ := args.Last("-p", "--strip")
	if n, err := strconv.Atoi(given.Text); err == nil && n >= 0 {
		return n
	}
	return 1
}

// patchText returns a file's text, or stdin's, as the line writes it or else as it is on disk.
func patchText(cmd *shell.Command, name string) string {
	text, path := cmd.File(name), cmd.Path(name)
	if name == "" || name == "-" {
		text, path = cmd.Stdin.Content(), cmd.Stdin.Path
	}
	if text.Text == shell.Unknown {
		return realpath.Text(path)
	}
	return text.Text
}

// patchedFiles returns the files that a patch applied in dir writes, and removes.
func patchedFiles(text, dir string, strip int) (written, removed []string) {
	for _, edit := range patch.Read(text, strip) {
		if path := shell.Spelled(dir, edit.Path); edit.Delete {
			removed = append(removed, path)
		} else {
			written = append(written, path)
		}
	}
	return written, removed
}
