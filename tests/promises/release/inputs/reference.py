from verify.counterexample.reference import CallFails, ReferenceModel


class Reference(ReferenceModel):
    def __init__(self, config, start):
        self.depth = config["DEPTH"]
        self.items = [start["slots"][at] for at in range(start["count"])]

    def call(self, function, arguments):
        if function == "Pop":
            if not self.items:
                raise CallFails
            return self.items.pop()
        if has_room := len(self.items) < self.depth:
            self.items.append(arguments["item"])
        return has_room

    def state(self):
        return {"count": len(self.items)}

    def format_value(self, type_name, value):
        return f"item {value}" if type_name == "Item" else None

    def describe(self, trace):
        return f"{trace.encoding}/{trace.property_id} leaves {len(self.items)} items"

    def files(self, trace):
        return {".txt": "".join(f"{step.function}\n" for step in trace.steps)}
