package rules

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/safegh/safegh/hook/internal/programs"
	"github.com/safegh/safegh/hook/internal/shell"
	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/printable"
	"github.com/safegh/safegh/internal/route"
)

const nodesTimeout = 2 * time.Second // for all the IDs of a call together

const (
	withIDsMoved  = "The same mutation, checked, with its IDs in variables"
	needsVariable = "safegh takes the same arguments as gh, with each node ID in a variable: " +
		"-f id=…, and $id in the mutation."
)

// mendIDs gives f the ways on for a mutation that the gate would refuse for its IDs, and reports whether it is one.
func (c *call) mendIDs(f *finding, cmd *shell.Command) bool {
	m, ok := programs.ReadMutation(cmd)
	if !ok {
		return false
	}
	isOn := func(rule string) bool { return c.policy.Verdict(rule, c.origin()) <= decision.Ask }
	if len(m.Typed) > 0 && !isOn(decision.LiteralID) {
		m.Typed = nil
	}
	var unseen []string
	canLookUp := len(m.IDs) > 0 && len(m.IDs) <= route.MaxNodes && !c.repeats(cmd)
	if canLookUp && isOn(decision.UnseenID) {
		unseen = c.lookups.Unseen(m.Host, m.IDs)
	}
	if len(m.Typed)+len(unseen) == 0 {
		return false
	}

	var nodes map[string]route.Node
	if canLookUp {
		nodes = c.locate(m)
	}
	if nodes == nil && len(m.Typed) == 0 {
		return false
	}
	if why := c.obstacleAmong(m.IDs, nodes); why != "" {
		f.otherwise(why)
		return true
	}
	for _, id := range m.IDs {
		if nodes[id].Home.Owner != "" {
			f.offer(decision.Way{Says: fmt.Sprintf("%s is %s.", id, nodes[id])})
		}
	}
	c.mendMutation(f, cmd, m, nodes, unseen)
	return true
}

func (c *call) mendMutation(
	f *finding, cmd *shell.Command, m programs.Mutation, nodes map[string]route.Node, unseen []string,
) {
	f.otherwise(needsVariable)
	// A review command prints something else than the mutation does.
	answerIsRead := cmd.Stdout.Kind != shell.Agent && cmd.Stdout.Kind != shell.Null
	if command := route.ThreadCommand(m.Fields, nodes, m.Spell); command != "" && !answerIsRead {
		f.ways = slices.DeleteFunc(f.ways, func(way decision.Way) bool { return way.Kind == decision.Route })
		f.mendedBy("The same job, checked, with no ID", c.inPlaceOf(cmd, command, len(m.Fields) > 1)...)
		return
	}

	mutation := withVariables(cmd, m, c.repeats(cmd))
	if mutation == "" {
		return
	}
	var steps []string
	for _, id := range unseen {
		read := nodes[id].Read()
		if read != "" && answerIsRead {
			read += " >&2"
		}
		if read != "" && !slices.Contains(steps, read) {
			steps = append(steps, read)
		}
	}
	steps = append(steps, mutation)
	f.mendedBy(withIDsMoved, c.inPlaceOf(cmd, strings.Join(steps, " && "), len(steps) > 1)...)
}

// locate returns nil if GitHub could not be asked in time.
func (c *call) locate(m programs.Mutation) map[string]route.Node {
	if c.nodesDeadline.IsZero() {
		c.nodesDeadline = time.Now().Add(nodesTimeout)
	}
	ctx, cancel := context.WithDeadline(c.ctx, c.nodesDeadline)
	defer cancel()
	return c.lookups.Nodes(ctx, m.Host, m.IDs)
}

// obstacleAmong says why no write to these IDs is offered, or returns "". A made-up ID ends here.
func (c *call) obstacleAmong(ids []string, nodes map[string]route.Node) string {
	if nodes == nil {
		return ""
	}
	for _, id := range ids {
		node, known := nodes[id]
		if !known {
			return "No command is offered: GitHub finds no " + show(id) + ", or this login cannot see it."
		}
		isOwn := node.Home.Repo == "" || c.origin().OwnerOnly().Covers(node.Home)
		isAllowed := c.policy.Allows(node.Home) || c.policy.AllowsConversation(node.Home, node.Number)
		if !isOwn && !isAllowed {
			return fmt.Sprintf("No command is offered: %s is %s, which is outside the checkout's owner.", id, node)
		}
	}
	return ""
}

// repeats reports whether the walk met the same typed command more than once, as in a loop over a list.
func (c *call) repeats(cmd *shell.Command) bool {
	return slices.ContainsFunc(c.Commands, func(other *shell.Command) bool {
		return other != cmd && other.Typed[0].At == cmd.Typed[0].At
	})
}

// inPlaceOf returns the edits that put text where cmd stands. isList is set if text is several commands.
func (c *call) inPlaceOf(cmd *shell.Command, text string, isList bool) []shell.Edit {
	wraps := func(other *shell.Command) bool { return other.Wraps }
	hasPrefix := len(cmd.EnvNames()) > 0 || slices.ContainsFunc(c.Commands, wraps)
	if isList && hasPrefix { // which would hold for the first command alone
		return nil
	}
	isAlone := len(c.Commands) == 1 && cmd.Stdin.Kind == shell.Agent
	if isList && !isAlone {
		text = "{ " + text + "; }"
	}
	edits := []shell.Edit{cmd.Typed[0].Replace(text)}
	for _, word := range cmd.Typed[1:] {
		edits = append(edits, word.At.Drop())
	}
	return edits
}

// withVariables spells the command for safegh with its typed IDs in variables, or returns "".
func withVariables(cmd *shell.Command, m programs.Mutation, repeats bool) string {
	words, isMoved := []string{"safegh"}, len(m.Typed) == 0
	for _, word := range cmd.Typed[1:] {
		flag, isQuery := strings.CutSuffix(word.Text, "query="+m.Query)
		if isMoved || !isQuery {
			words = append(words, word.At.Text())
			continue
		}
		query, values := route.MoveIDs(strings.ReplaceAll(m.Query, shell.Unknown, programs.UnknownPart), m.Typed)
		if query == "" || strings.Contains(query, programs.UnknownPart) {
			return ""
		}
		words, isMoved = append(words, printable.Command(flag+"query="+query)), true
		for _, name := range slices.Sorted(maps.Keys(values)) {
			value := printable.Command(values[name])
			if repeats || !word.Known() {
				value = variableIn(word, m.Typed)
			}
			if value == "" {
				return ""
			}
			if _, isGiven := m.Variables[name]; !isGiven { // which outranks a default
				words = append(words, "-f", name+"="+value)
			}
		}
	}
	if !isMoved {
		return ""
	}
	return strings.Join(words, " ")
}

// variableIn spells the shell variable that is the whole of a query's one ID, as in threadId:\"$id\", or returns "".
func variableIn(query shell.Word, typed []route.TypedID) string {
	if len(typed) != 1 {
		return ""
	}
	const (
		opens    = `\s*:\s*(?:\\"|"'"?)` // in double quotes, or on leaving single ones
		variable = `\$(?P<name>\w+|\{\w+\})`
		closes   = `(?:\\"|"?'")`
	)
	pattern := regexp.MustCompile(regexp.QuoteMeta(typed[0].Input) + opens + variable + closes)
	match := pattern.FindStringSubmatch(query.At.Text())
	if match == nil {
		return ""
	}
	return `"$` + match[pattern.SubexpIndex("name")] + `"`
}
