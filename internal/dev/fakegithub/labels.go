package fakegithub

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
)

// This file makes, edits and deletes labels, and puts them on conversations.

var (
	aLabel     = []string{"Label"}
	aLabelable = []string{"Issue", "PullRequest", "Discussion"}
)

func init() {
	maps.Copy(effects, map[string]effect{
		"createLabel":               {"repositoryId", aRepository, (*mutation).createLabel},
		"updateLabel":               {"id", aLabel, copies("name", "color", "description")},
		"deleteLabel":               {"id", aLabel, (*mutation).deleteLabel},
		"addLabelsToLabelable":      {"labelableId", aLabelable, (*mutation).addLabels},
		"removeLabelsFromLabelable": {"labelableId", aLabelable, (*mutation).removeLabels},
		"clearLabelsFromLabelable":  {"labelableId", aLabelable, sets("labels", []*Node{})},
	})
}

var labelRoutes = []route{
	on("GET", "/labels", func(r *restCall) response { return r.showList(r.repo.list("labels")) }),
	on("GET", "/labels/**", func(r *restCall) response { return r.show(r.repo.find("labels", "name", r.param[0])) }),
	on("POST", "/labels", (*restCall).createLabel),
	on("PATCH", "/labels/**", (*restCall).editLabel),
	on("DELETE", "/labels/**", (*restCall).deleteLabel),
	on("GET", "/issues/#/labels", numbered((*restCall).showLabels)),
	on("POST", "/issues/#/labels", numbered((*restCall).addLabels)),
	on("PUT", "/issues/#/labels", numbered((*restCall).replaceLabels)),
	on("DELETE", "/issues/#/labels", numbered((*restCall).clearLabels)),
	on("DELETE", "/issues/#/labels/**", numbered((*restCall).removeLabel)),
}

func (m *mutation) createLabel(repo *Node) *queryError {
	name := text(m.args["name"])
	if repo.find("labels", "name", name) != nil {
		return errorf("UNPROCESSABLE", "Name has already been taken")
	}
	label := m.label(repo, name, text(m.args["color"]))
	label.adopt(m.args, "description")
	m.payload.fields["label"] = label
	return nil
}

func (m *mutation) deleteLabel(label *Node) *queryError {
	destroyLabel(label)
	return nil
}

// labels returns those that the input names, in either of its spellings.
func (m *mutation) labels() []*Node {
	named := slices.Concat(m.nodes("labelIds"), m.nodesWithin("labels", "labelId"))
	return slices.DeleteFunc(named, func(n *Node) bool { return ofType("Label", n) == nil })
}

func (m *mutation) addLabels(subject *Node) *queryError {
	subject.include("labels", m.labels()...)
	return nil
}

func (m *mutation) removeLabels(subject *Node) *queryError {
	subject.remove("labels", m.labels()...)
	return nil
}

func (r *restCall) createLabel() response {
	name := text(r.input["name"])
	if r.repo.find("labels", "name", name) != nil {
		return reply(http.StatusUnprocessableEntity, fields{
			"message": "Validation Failed",
			"errors":  []fields{{"resource": "Label", "code": "already_exists", "field": "name"}},
		})
	}
	label := r.label(r.repo, name, text(r.input["color"]))
	label.adopt(r.input, "description")
	return r.created(label)
}

func (r *restCall) editLabel() response {
	label := r.repo.find("labels", "name", r.param[0])
	if label == nil {
		return notFound
	}
	label.adopt(r.input, "color", "description")
	label.fields["name"] = cmp.Or(text(r.input["new_name"]), label.text("name"))
	return r.show(label)
}

func (r *restCall) deleteLabel() response {
	label := r.repo.find("labels", "name", r.param[0])
	if label == nil {
		return notFound
	}
	destroyLabel(label)
	return noContent
}

// labels returns those that the body names. As on GitHub, one that the repository lacks is made.
func (r *restCall) labels() (labels []*Node) {
	for _, item := range r.listIn("labels") {
		if object, ok := item.(fields); ok {
			item = object["name"]
		}
		label := r.repo.find("labels", "name", text(item))
		if label == nil {
			label = r.label(r.repo, text(item), "ededed")
		}
		labels = append(labels, label)
	}
	return labels
}

func (r *restCall) showLabels(n *Node) response {
	return reply(http.StatusOK, r.views(n.list("labels")))
}

func (r *restCall) addLabels(n *Node) response {
	n.include("labels", r.labels()...)
	return r.showLabels(n)
}

func (r *restCall) replaceLabels(n *Node) response {
	n.replace("labels", r.labels()...)
	return r.showLabels(n)
}

func (r *restCall) clearLabels(n *Node) response {
	n.replace("labels")
	return noContent
}

func (r *restCall) removeLabel(n *Node) response {
	label := n.find("labels", "name", r.param[1])
	if label == nil {
		return failure(http.StatusNotFound, "Label does not exist")
	}
	n.remove("labels", label)
	return r.showLabels(n)
}

func destroyLabel(label *Node) {
	for _, list := range []string{"issues", "pullRequests", "discussions"} {
		for _, bearer := range bearers(label, list) {
			bearer.remove("labels", label)
		}
	}
	label.repo.remove("labels", label)
	label.fields["deleted"] = true
}

// bearers returns those in a list of the label's repository that have the label.
func bearers(label *Node, list string) []*Node {
	lacksLabel := func(n *Node) bool { return !slices.Contains(n.list("labels"), label) }
	return slices.DeleteFunc(slices.Clone(label.repo.list(list)), lacksLabel)
}
