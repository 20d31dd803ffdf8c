package policy

import (
	"cmp"
	"slices"

	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/xdg"
)

// FloorPath is where an administrator's policy is, which no user's file and no grant can loosen.
const FloorPath = "/etc/safegh/policy.toml"

// readFloor returns nil if there is no file at path. Of a broken one it returns what can be read,
// with each rule held to at least its full default, since the rest may have been as strict as that.
func readFloor(path string) (*Policy, error) {
	floor := newPolicy()
	doc, err := readDocument(path)
	if err == nil && !doc.exists {
		return nil, nil
	}
	if err == nil {
		doc.inFloor = true
		for _, key := range doc.keys() {
			err = cmp.Or(err, floor.readKey(doc, key))
		}
	}
	if err != nil {
		floor.salvageProtect(path, xdg.Home())
		floor.preset, floor.capKeys = Standard, []string{tasksKey, memoryKey, swapKey}
		for _, rule := range decision.Rules {
			verdict, isSet := floor.rules[rule.Name]
			if !isSet || verdict > rule.Default {
				floor.rules[rule.Name] = rule.Default
			}
		}
	}
	floor.holdEnforcers()
	return floor, err
}

// holdEnforcers sets the rule that carries out each key in use, lest a user switch the key off by its rule.
func (p *Policy) holdEnforcers() {
	for rule, isUsed := range map[string]bool{
		decision.WrongLogin:    p.Login != "",
		decision.ProtectedPath: len(p.Protect) > 0,
		decision.ScaryFlag:     len(p.Scary) > 0,
		decision.MissingLog:    len(p.Logs) > 0,
	} {
		if _, isSet := p.rules[rule]; isUsed && !isSet {
			known, _ := decision.FindRule(rule)
			p.rules[rule] = known.Default
		}
	}
}

// standOn joins the user's policy to floor, which may be nil. The floor's entries come first, so they win a tie.
func (p *Policy) standOn(floor *Policy) {
	if floor == nil {
		return
	}
	p.floor = floor
	p.allow = slices.Concat(floor.allow, p.allow)
	p.account = slices.Concat(floor.account, p.account)
	p.Protect = slices.Concat(floor.Protect, p.Protect)
	p.Custom = slices.Concat(floor.Custom, p.Custom)
	p.Scary = slices.Concat(floor.Scary, p.Scary)
	p.Locks = slices.Concat(floor.Locks, p.Locks)
	p.Logs = slices.Concat(floor.Logs, p.Logs)
	p.Writes = slices.Concat(floor.Writes, p.Writes)
	p.Login = cmp.Or(floor.Login, p.Login)
	p.keep = cmp.Or(floor.keep, p.keep)
	p.caps = p.capsUnder(floor)
}

// least returns the loosest verdict that the floor leaves to rule, and whether the floor speaks of it.
func (p *Policy) least(rule string) (verdict decision.Verdict, isSet bool) {
	if p.floor == nil {
		return decision.Allow, false
	}
	if verdict, isSet = p.floor.rules[rule]; isSet {
		return verdict, true
	}
	known, _ := decision.FindRule(rule)
	switch {
	case !known.ByPreset || p.floor.preset == "":
		return decision.Allow, false
	case p.floor.preset == Standard:
		return known.Default, true
	}
	return decision.Warn, true
}

// Attribute returns a copy of d that names file as the source of its verdict.
// If that is the floor, a refusal says so and offers no grant.
func Attribute(d *decision.Decision, file string) *decision.Decision {
	ways := slices.Clone(d.Ways)
	if file == FloorPath && d.Verdict <= decision.Ask {
		ways = slices.DeleteFunc(ways, func(way decision.Way) bool { return way.Kind == decision.Grant })
		if said := (decision.Way{Says: setByFloor}); !slices.Contains(ways, said) {
			ways = slices.Insert(ways, 0, said)
		}
		d = d.WithWays(ways...)
	}
	attributed := *d
	attributed.SetIn = file
	return &attributed
}

const setByFloor = "An administrator set this rule, and no grant lifts it. It is in " + FloorPath

// Notifiers returns each program, with its arguments, that is started for a held write.
func Notifiers(p *Policy) [][]string {
	commands := [][]string{p.Notify}
	if p.floor != nil && !slices.Equal(p.floor.Notify, p.Notify) {
		commands = [][]string{p.floor.Notify, p.Notify}
	}
	return slices.DeleteFunc(commands, func(command []string) bool { return len(command) == 0 })
}
