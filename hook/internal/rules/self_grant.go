package rules

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/safegh/safegh/hook/internal/shell"
	"github.com/safegh/safegh/internal/checkout"
	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/policy"
	"github.com/safegh/safegh/internal/realpath"
	"github.com/safegh/safegh/internal/xdg"
)

const userDecides = "That is the user's to decide, and they can do it in their own terminal"

// selfGrant finds the agent loosening safegh itself: by one of its commands,
// by changing its files, or by changing the settings that make an agent call it.
func selfGrant(c *call) *finding {
	if f := first(c.local, c.loosensByCommand); f != nil {
		return f
	}
	if len(c.changes()) == 0 {
		return nil
	}
	if f := c.changesOwnFiles(); f != nil {
		return f
	}
	return c.changesAgentSettings()
}

// safegh finds its policy, its journal and the guard modes by these.
var folderVariables = []string{"HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_DATA_HOME"}

var safeghSyntax = shell.Syntax{
	Flags: "--allow= --preset= --for= --cap= --root= --reason= " +
		"--socket= --listen= --key-file= --group= --mode=",
}

func (c *call) loosensByCommand(cmd *shell.Command) *finding {
	if cmd.Name != "safegh" {
		return nil
	}
	for _, name := range folderVariables {
		if valueFor(cmd, name) != os.Getenv(name) {
			return found("safegh would run with another "+name+", and so without the user's policy and log",
				"It passes with the environment as it is.")
		}
	}
	args := safeghSyntax.Read(cmd.Args)
	// The last of these counts, and --dry-run=false switches it off.
	value, given := args.Last("--help", "-h", "--dry-run")
	onlyPrints := given && (value.Text == "" || value.Text == "true")
	if onlyPrints || !c.loosens(cmd, args) {
		return nil
	}
	reason := "safegh " + args.Operand(0) + " loosens what the agent may do"
	if args.Operand(0) == "inbox" {
		reason = "safegh inbox approve sends a write that was held for the user"
	}
	return found(reason).offer(decision.Way{Says: userDecides, Command: c.alone(cmd)})
}

func (c *call) loosens(cmd *shell.Command, args shell.Args) bool {
	switch args.Operand(0) {
	case "grant":
		return len(cmd.Args) > 1 // alone, it lists the grants
	case "install":
		return args.Has("--allow", "--no-link") || slices.ContainsFunc(args.Values("--preset"), mayLowerPreset)
	case "inbox":
		return args.Operand(1) == "approve"
	case "host-limits":
		return args.Has("--remove")
	case "guard":
		return c.loosensMode(cmd, args)
	case "serve": // a broker writes by the flags that it is started with
		return args.Operand(1) != "client" || args.Operand(2) != "list"
	case "connect":
		return true
	case "uninstall":
		return true
	}
	return false
}

// mayLowerPreset is true of all but the strictest preset, since a word's text may not be known.
func mayLowerPreset(value shell.Word) bool {
	preset, err := policy.ParsePreset(value.Text)
	return err != nil || preset != policy.Standard
}

// changesOwnFiles finds a change to safegh's policy or state.
func (c *call) changesOwnFiles() *finding {
	// The policy file may be a link that leads out of its folder.
	own := slices.Concat(c.area(xdg.ConfigDir()), c.area(xdg.StateDir()), c.area(xdg.DataDir()), c.area(policy.Path()))
	own = slices.Concat(own, c.area(filepath.Dir(policy.FloorPath)), c.area(policy.FloorPath))
	ownPolicy := c.paths.target(filepath.Join(c.root, policy.CheckoutFile))
	for _, ch := range c.changes() {
		if c.paths.touches(ch, own) || c.changesCheckoutPolicy(ch) || c.changesRaisedPreset(ch, ownPolicy) {
			return found("this would change "+show(ch.path)+", which holds safegh's policy or state", userDecides+".")
		}
	}
	return nil
}

// changesCheckoutPolicy lets a new one be made, since a checkout's policy can only be stricter than the user's.
func (c *call) changesCheckoutPolicy(ch change) bool {
	if c.root == "" {
		return false
	}
	path := filepath.Join(c.root, policy.CheckoutFile)
	return c.paths.Same(ch.path, path) && realpath.Exists(path)
}

// changesRaisedPreset finds a change to a file that raises some checkout's preset, by its name or a pattern.
// ownPolicy is where the file of the agent's checkout leads, if it is a link.
func (c *call) changesRaisedPreset(ch change, ownPolicy string) bool {
	if c.root != "" && ch.actual == ownPolicy {
		return raisesPreset(c.root)
	}
	dir, name := filepath.Dir(ch.actual), filepath.Base(ch.actual)
	return shellMatches(name, policy.CheckoutFile) && checkout.Root(dir) == dir && raisesPreset(dir)
}

func raisesPreset(root string) bool {
	file, err := policy.OpenPresetFile(root)
	return err == nil && file.Named == policy.Standard
}
