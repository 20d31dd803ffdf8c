//go:build agents

package agenttest

import "encoding/json"

// messages is Anthropic's Messages API.
type messages struct{}

func (messages) route() string { return "/v1/messages" }

func (messages) read(body []byte) (tools, results []string, err error) {
	var request struct {
		Tools    []struct{ Name string }
		Messages []struct{ Content any }
	}
	err = json.Unmarshal(body, &request)
	for _, tool := range request.Tools {
		tools = append(tools, tool.Name)
	}
	for _, message := range request.Messages {
		blocks, _ := message.Content.(list) // or else a string
		for _, block := range blocks {
			if block, _ := block.(object); block["type"] == "tool_result" {
				results = append(results, plain(block["content"]))
			}
		}
	}
	return tools, results, err
}

func (a messages) call(id, tool string, input object) []object {
	return a.turn("msg_"+id, "tool_use",
		object{"type": "tool_use", "id": id, "name": tool, "input": object{}},
		object{"type": "input_json_delta", "partial_json": encode(input)})
}

func (a messages) say(text string) []object {
	return a.turn("msg_text", "end_turn", object{"type": "text", "text": ""}, object{"type": "text_delta", "text": text})
}

func (messages) turn(id, stop string, block, delta object) []object {
	usage := object{"input_tokens": 1, "output_tokens": 1}
	return []object{
		{"type": "message_start", "message": object{"id": id, "type": "message", "role": "assistant", "model": "scripted", "content": list{}, "usage": usage}},
		{"type": "content_block_start", "index": 0, "content_block": block},
		{"type": "content_block_delta", "index": 0, "delta": delta},
		{"type": "content_block_stop", "index": 0},
		{"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": usage},
		{"type": "message_stop"},
	}
}
