//go:build agents

package agenttest

import "encoding/json"

// responses is OpenAI's Responses API.
type responses struct{}

func (responses) route() string { return "/v1/responses" }

func (responses) read(body []byte) (tools, results []string, err error) {
	var request struct {
		Tools []struct{ Name string }
		Input []struct {
			Type   string
			Output any
		}
	}
	err = json.Unmarshal(body, &request)
	for _, tool := range request.Tools {
		tools = append(tools, tool.Name)
	}
	for _, item := range request.Input {
		if item.Type == "function_call_output" {
			results = append(results, plain(item.Output))
		}
	}
	return tools, results, err
}

func (a responses) call(id, tool string, input object) []object {
	return a.turn("resp_"+id, object{"type": "function_call", "call_id": id, "name": tool, "arguments": encode(input)})
}

func (a responses) say(text string) []object {
	return a.turn("resp_text", object{"type": "message", "role": "assistant", "content": list{object{"type": "output_text", "text": text}}})
}

func (responses) turn(id string, item object) []object {
	return []object{
		{"type": "response.created", "response": object{"id": id}},
		{"type": "response.output_item.done", "output_index": 0, "item": item},
		{"type": "response.completed", "response": object{"id": id}},
	}
}
