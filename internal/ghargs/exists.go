package ghargs

import (
	"slices"
	"strings"

	"github.com/safegh/safegh/internal/table"
)

// writers lists the commands of each group that are not among the readers.
// A group that is not here has no commands below it, or only readers.
var writers = table.Table{
	{"agent-task", "create"},
	{"cache", "delete"},
	{"codespace", "create delete edit rebuild stop"},
	{"discussion", "comment create edit"},
	{"extension", "exec"},
	{"gist", "create delete edit new rename"},
	{"gpg-key", "add delete"},
	{"issue", "artifact close comment create delete develop edit lock new pin reopen transfer unlock unpin"},
	{"label", "clone create delete edit"},
	{"org", ""},
	{"pr", "close comment create edit lock merge new ready reopen revert review unlock update-branch"},
	{"project", "close copy create delete edit field-create field-delete item-add item-archive item-create " +
		"item-delete item-edit link mark-template unlink"},
	{"release", "create delete delete-asset edit new upload"},
	{"repo", "archive autolink create delete deploy-key edit fork new rename sync unarchive"},
	{"ruleset", ""},
	{"run", "cancel delete rerun"},
	{"secret", "delete remove set"},
	{"skill", "publish"},
	{"ssh-key", "add delete"},
	{"variable", "delete remove set"},
	{"workflow", "disable enable run"},
}

// Unlisted returns the words of a command that gh is not known to have, and nil for one that it has.
// It may still be an alias, an extension, or a command of a later gh.
func Unlisted(args []string) []string {
	words := Words(args)
	if len(words) == 0 {
		return nil
	}
	reading, hasReaders := readers.Get(words[0])
	if _, builtin := Group(words[0]); !builtin && !hasReaders {
		return words[:1]
	}
	writing, hasCommands := writers.Get(words[0])
	if !hasCommands || len(words) < 2 || slices.Contains(strings.Fields(reading+" "+writing), words[1]) {
		return nil
	}
	return words[:2]
}
