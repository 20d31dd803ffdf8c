package gate

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/safegh/safegh/ghwrap/internal/write"
	"github.com/safegh/safegh/graphql"
	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/locate"
	"github.com/safegh/safegh/internal/printable"
	"github.com/safegh/safegh/internal/route"
	"github.com/safegh/safegh/owners"
)

// A hint repeats at most this much of a write.
const maxCommand = 8000

const (
	returnsThem  = "This read returns such IDs, after which the same command passes"
	sameMutation = "This is the same mutation, with its IDs read and in variables"
)

// idWays looks up a write that was refused for its IDs, and offers only what would then go through.
func idWays(ctx context.Context, in *inquiry) []decision.Way {
	if in.Write.API != write.GraphQL {
		return in.numberWays(ctx)
	}
	ids, unseen := in.faultyIDs()
	if len(ids) > route.MaxNodes {
		return in.noWay(fmt.Sprintf("No read is offered for more than %d IDs at once.", route.MaxNodes))
	}
	nodes, err := in.finder().Nodes(ctx, valuesOf(ids))
	if err != nil {
		return in.noWay(notLocated(err))
	}
	var names []string
	for _, value := range valuesOf(ids) {
		node, known := nodes[value]
		if !known {
			return in.noWay(fmt.Sprintf("No read returns %s: %v.", value, locate.ErrNotFound))
		}
		if node.Home.Owner != "" {
			names = append(names, fmt.Sprintf("%s is %s.", value, node))
		}
	}
	if ways := in.waysPastObstacle(ctx); ways != nil {
		return ways
	}
	return append(decision.Advise(names...), in.nodeWays(ctx, unseen, nodes)...)
}

func (in *inquiry) nodeWays(ctx context.Context, unseen []write.ID, nodes map[string]route.Node) (ways []decision.Way) {
	quote := func(text string) string { return printable.Command(text) }
	if command := route.ThreadCommand(mutationsOf(in.Write), nodes, quote); canBeShown(command) {
		ways = append(ways, decision.Way{Kind: decision.Route, Says: "This does the same with no ID", Command: command})
	}
	reads, complete := in.readsOf(ctx, unseen, nodes)
	isTyped := slices.ContainsFunc(in.Write.IDs, func(id write.ID) bool { return id.Literal })
	isRoutedAround := isTyped && len(ways) > 0
	switch {
	case isRoutedAround:
		return ways
	case !complete:
		return in.noWay("An ID passes in a variable once a read through safegh has listed it. " +
			"A read that asks for it by its node ID does not count.")
	case !isTyped:
		return append(ways, decision.Way{Says: returnsThem, Command: strings.Join(reads, " && ")})
	}

	if mutation := withVariables(in.Write); canBeShown(mutation) {
		command := strings.Join(append(reads, mutation), " && ")
		return []decision.Way{{Kind: decision.Mutation, Says: sameMutation, Command: command}}
	}
	ways = decision.Advise("An ID passes in a variable: -f id=…, with $id in the mutation.")
	if len(reads) > 0 {
		ways = append(ways, decision.Way{Says: "This read returns such IDs", Command: strings.Join(reads, " && ")})
	}
	return ways
}

// numberWays is for a REST write, which has the number of one comment or review.
func (in *inquiry) numberWays(ctx context.Context) []decision.Way {
	id := in.Unseen[0]
	doubt, asked := in.doubts[id.Value]
	if !asked {
		doubt = in.doubtOn(ctx, id)
	}
	if doubt != "" {
		return in.noWay(doubt)
	}
	if ways := in.waysPastObstacle(ctx); ways != nil {
		return ways
	}
	return []decision.Way{{Says: returnsThem, Command: route.API(string(in.Write.Site), id.Path)}}
}

func notLocated(err error) string {
	if errors.Is(err, locate.ErrNotFound) {
		return fmt.Sprintf("No read returns it: %v.", err)
	}
	return fmt.Sprintf("It could not be looked up (%v). Nothing was sent, so the same command is safe to run again.", err)
}

// noWay says why no command is offered, and names the commands that need no ID.
func (in *inquiry) noWay(why string) []decision.Way {
	return append(decision.Advise(why), Routes(in.Write)...)
}

// waysPastObstacle returns nil unless another rule would refuse the write once its IDs were in order.
func (in *inquiry) waysPastObstacle(ctx context.Context) []decision.Way {
	trial, record := *in, &Record{}
	trial.run(ctx, append(onTargets(), Check{Rule: badBody}), record)
	obstacle := record.Refusal
	if obstacle == nil {
		return nil
	}
	why := fmt.Sprintf("No read is offered, since %s would then apply: %s.", obstacle.Rule, obstacle.Reason)
	if obstacle.Rule == decision.ForeignOwner { // which is where a made-up ID leads, so no grant is suggested
		return in.noWay(why)
	}
	return append(decision.Advise(why), obstacle.Ways...)
}

// faultyIDs returns the IDs that are typed in or unseen, and those of them that need a read.
func (in *inquiry) faultyIDs() (ids, unseen []write.ID) {
	// If the store fails, the write is refused all the same.
	values, _ := in.gate.config.Store.Unseen(in.Write.Site, valuesOf(in.Write.IDs), time.Now())
	missing := map[string]bool{}
	for _, value := range values {
		missing[value] = true
	}
	for _, id := range in.Write.IDs {
		needsRead := missing[id.Value] && !id.LongLived
		if needsRead {
			unseen = append(unseen, id)
		}
		if needsRead || id.Literal {
			ids = append(ids, id)
		}
	}
	return ids, unseen
}

// valuesOf returns each value once.
func valuesOf(ids []write.ID) []string {
	var values []string
	for _, id := range ids {
		values = append(values, id.Value)
	}
	slices.Sort(values)
	return slices.Compact(values)
}

// readsOf returns the commands that return the IDs, and whether there is one for each.
func (in *inquiry) readsOf(ctx context.Context, ids []write.ID, nodes map[string]route.Node) ([]string, bool) {
	var reads []string
	for _, id := range ids {
		read := nodes[id.Value].Read()
		if read == "" {
			read = in.listOf(ctx, id)
		}
		if read == "" {
			return nil, false
		}
		if !slices.Contains(reads, read) {
			reads = append(reads, read)
		}
	}
	return reads, true
}

// listOf returns the command that lists a rare type of node where this one lives, or "".
func (in *inquiry) listOf(ctx context.Context, id write.ID) string {
	home := in.resolver().Resolve(ctx, []owners.Target{{Kind: owners.Node, Key: id.Value}})[0].Name
	if targets := in.Write.Targets(); home.Owner == "" && len(targets) > 0 { // it has no owner, as an issue type
		home = in.resolver().Resolve(ctx, targets[:1])[0].Name
	}
	args := slices.Clone(id.List)
	for i, arg := range args {
		lacksOwner := strings.Contains(arg, "{owner}") && home.Owner == ""
		lacksRepo := strings.Contains(arg, "{repo}") && home.Repo == ""
		if lacksOwner || lacksRepo {
			return ""
		}
		args[i] = strings.NewReplacer("{owner}", home.Owner, "{repo}", home.Repo).Replace(arg)
	}
	if len(args) == 0 {
		return ""
	}
	return route.API(string(in.Write.Site), args...)
}

// canBeShown reports whether there is a command, and it would reach the reader as it is.
func canBeShown(command string) bool {
	return command != "" && len(command) <= maxCommand && printable.Text(command) == command
}

func mutationsOf(w *write.Write) (mutations []route.Mutation) {
	request, err := graphql.Parse(w.Body)
	if err != nil {
		return nil
	}
	for _, m := range request.Mutations {
		inputs := map[string]string{}
		for _, input := range m.Inputs {
			inputs[input.Name] = input.Value
		}
		mutations = append(mutations, route.Mutation{Name: m.Name, Inputs: inputs})
	}
	return mutations
}

// withVariables spells the write with its typed IDs in variables, or returns "".
func withVariables(w *write.Write) string {
	var request struct {
		Query     string                     `json:"query"`
		Variables map[string]json.RawMessage `json:"variables"`
	}
	if len(w.Body) > maxCommand || json.Unmarshal(w.Body, &request) != nil {
		return ""
	}
	var typed []route.TypedID
	for _, id := range w.IDs {
		if id.Literal {
			typed = append(typed, route.TypedID{Input: id.Input, Value: id.Value})
		}
	}
	query, moved := route.MoveIDs(request.Query, typed)
	variables := map[string]json.RawMessage{}
	for name, id := range moved {
		variables[name], _ = json.Marshal(id) // a string always encodes
	}
	maps.Copy(variables, request.Variables) // what was given outranks a default
	request.Query, request.Variables = query, variables
	body, _ := json.Marshal(request) // it was just decoded
	if !hasNoTypedID(body) {
		return ""
	}

	fields := []string{"graphql", "-f", "query=" + query}
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		var text *string
		if json.Unmarshal(variables[name], &text) != nil || text == nil { // -f carries only strings
			return route.API(string(w.Site), "graphql", "--input", "-") + " <<<" + printable.Command(string(body))
		}
		fields = append(fields, "-f", name+"="+*text)
	}
	return route.API(string(w.Site), fields...)
}

func hasNoTypedID(body []byte) bool {
	request, err := graphql.Parse(body)
	if err != nil || len(request.Mutations) == 0 {
		return false
	}
	return !slices.ContainsFunc(request.Mutations, func(m graphql.Mutation) bool {
		return slices.ContainsFunc(m.Inputs, func(input graphql.Input) bool { return input.ID && input.Literal })
	})
}
