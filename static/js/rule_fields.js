// The rules as a formset holds them, in the reader and in the admin alike.
const FIELD = /^listing_rules-(\d+)-(\w+_selector|url_template)$/;

function groups(form) {
  const found = new Map();
  for (const input of form.elements) {
    const [, number, name] = FIELD.exec(input.name) ?? [];
    if (!name) continue;
    if (!found.has(number)) found.set(number, { inputs: {}, removed: form.elements[`listing_rules-${number}-DELETE`] });
    found.get(number).inputs[name] = input;
  }
  return [...found.values()];
}

export function readRules(form) {
  return groups(form)
    .filter((group) => !group.removed?.checked)
    .map((group) => Object.entries(group.inputs).map(([name, input]) => [name, input.value.trim()]))
    .map((fields) => Object.fromEntries(fields.filter(([, value]) => value)))
    .filter((rule) => Object.keys(rule).length);
}

export function writeRules(form, rules) {
  for (let count = groups(form).length; count < rules.length; count++) {
    form.querySelector("[data-add-rule], #listing_rules-group .add-row a").click();
  }
  groups(form).forEach((group, index) => {
    for (const [name, input] of Object.entries(group.inputs)) input.value = rules[index]?.[name] ?? "";
    if (group.removed) group.removed.checked = index >= rules.length;
  });
}

export function addBlankRule(form) {
  const total = form.elements["listing_rules-TOTAL_FORMS"];
  const blank = form.querySelector("[data-blank-rule]").innerHTML.replaceAll("__prefix__", total.value++);
  form.querySelector("[data-rules]").insertAdjacentHTML("beforeend", blank);
}
