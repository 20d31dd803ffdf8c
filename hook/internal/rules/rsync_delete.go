package rules

import (
	"slices"
	"strings"

	"github.com/safegh/safegh/hook/internal/shell"
)

// transferKey is the same for a run and its dry run: it leaves out the flags that only change what is printed.
func transferKey(cmd *shell.Command, args shell.Args) string {
	const ignored = "-n --dry-run -v --verbose -i --itemize-changes -h --human-readable -P --progress --partial " +
		"--stats --info --out-format -q --quiet -z --compress"
	var switches, parts []string
	for _, flag := range args.Flags {
		switch {
		case oneOf(flag.Name, ignored):
		case flag.Value.Text == "":
			switches = append(switches, flag.Name)
		default: // the order of filters matters
			parts = append(parts, flag.Name+"="+flag.Value.Text)
		}
	}
	slices.Sort(switches)
	parts = append(parts, switches...)
	for _, operand := range args.Operands {
		switch text := operand.Text; {
		case !operand.Known():
			parts = append(parts, cmd.Dir, operand.Source)
		case isRemote(text):
			parts = append(parts, text)
		default: // a final slash changes what rsync copies
			parts = append(parts, cmd.Path(text)+text[len(strings.TrimRight(text, "/")):])
		}
	}
	return strings.Join(parts, "\x00")
}
