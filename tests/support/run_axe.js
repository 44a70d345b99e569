// Runs axe on the page. Its contrast check takes most of the time, and a long page has hundreds of
// texts in the same colours, so a text is not measured again if one just like it has passed.
async (options) => {
  const PAINT = ["background-color", "background-image", "opacity", "mix-blend-mode"];
  const INK = ["color", "-webkit-text-fill-color", "-webkit-text-stroke", "text-shadow", "font-size", "font-weight"];
  const styleOf = (element, names) => {
    const style = getComputedStyle(element);
    return names.map((name) => style.getPropertyValue(name)).join();
  };

  const unpainted = "rgba(0, 0, 0, 0),none,1,normal";
  const layers = [...document.querySelectorAll("*")]
    .map((element) => ({ element, paint: styleOf(element, PAINT) }))
    .filter(({ paint }) => paint !== unpainted)
    .map((layer) => ({ ...layer, box: layer.element.getBoundingClientRect() }));

  const overlaps = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  const encloses = (a, b) => a.left <= b.left && b.right <= a.right && a.top <= b.top && b.bottom <= a.bottom;

  // Everything that decides a text's contrast, or null if it lies on anything but its own ancestors.
  const appearanceOf = (text) => {
    const box = text.getBoundingClientRect();
    const near = layers.filter((layer) => layer.element.contains(text) || overlaps(layer.box, box));
    const isPlain = near.every((layer) => layer.element.contains(text) && encloses(layer.box, box));
    return isPlain ? [styleOf(text, INK), ...near.map(({ paint }) => paint)].join("|") : null;
  };

  const check = axe._audit.checks["color-contrast"];
  const measure = check.evaluate;
  const passed = new Set();
  check.evaluate = function (text, ...rest) {
    const appearance = appearanceOf(text);
    if (passed.has(appearance)) return true;
    let ratio;
    const data = (found) => {
      ratio = found?.contrastRatio;
      this.data(found);
    };
    const result = measure.call({ ...this, data }, text, ...rest);
    // axe also passes what it does not measure, such as hidden text, and that vouches for nothing.
    if (appearance && result === true && ratio) passed.add(appearance);
    return result;
  };
  try {
    const { violations } = await axe.run(options);
    return { violations };
  } finally {
    check.evaluate = measure;
  }
};
