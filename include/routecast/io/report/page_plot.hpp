// The report's script: canvases, axes and tips.
#pragma once

namespace routecast::detail::page {

inline constexpr const char* plot = R"js(
const colours = {};
const colour = name => colours[name] ??=
  getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
const activities = {
  carrying: 'Carrying',
  empty: 'Driving empty',
  stopped: 'At a stop',
  charging: 'Charging',
  break: 'Break'
};
const activitiesSeen = Object.keys(activities).filter(doing => allSpans.some(span => span.doing === doing));

const key = (name, label) =>
  element('span', {className: 'key'}, element('i', {style: `background: var(--${name})`}), label);

// A cleared context that counts in CSS pixels, and its size.
function surface(canvas, width = canvas.clientWidth, height = canvas.clientHeight) {
  canvas.width = Math.max(1, width * devicePixelRatio);
  canvas.height = Math.max(1, height * devicePixelRatio);
  const pen = canvas.getContext('2d');
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = '11px system-ui, sans-serif';
  pen.textBaseline = 'middle';
  pen.lineJoin = 'round';
  return {pen, width, height};
}

function line(pen, points, style, width = 1) {
  pen.beginPath();
  for (const [x, y] of points) pen.lineTo(x, y);
  pen.strokeStyle = style;
  pen.lineWidth = width;
  pen.stroke();
}

function label(pen, text, x, y, align = 'left', style = colour('soft')) {
  pen.textAlign = align;
  pen.fillStyle = style;
  pen.fillText(text, x, y);
}

function scale([low, high], [start, end]) {
  const factor = (end - start) / (high - low || 1);
  return Object.assign(value => start + (value - low) * factor, {invert: at => low + (at - start) / factor});
}

// The least of 1, 2, 5, 10, 20... that is at least `size`.
function roundStep(size) {
  const power = 10 ** Math.floor(Math.log10(size || 1));
  return power * ([1, 2, 5].find(step => step * power >= size) ?? 10);
}

function multiples([low, high], step) {
  const first = Math.ceil(low / step - 1e-9), count = Math.floor(high / step + 1e-9) - first + 1;
  return Array.from({length: clamp(count, 0, 200)}, (_, k) => (first + k) * step + 0);
}

function numberTicks(range, count, leastStep = 0) {
  const step = Math.max(leastStep, roundStep((range[1] - range[0]) / count));
  return multiples(range, step).map(at => [at, number(at, clamp(-Math.floor(Math.log10(step)), 0, 12))]);
}

function timeTicks(range, count) {
  if (!clock || Math.abs(secondsAt(range[1])) > 2e11) return numberTicks(range, count);
  const seconds = range.map(time => clock.start + time * clock.unit),
        size = (seconds[1] - seconds[0]) / count;
  const step = [1, 5, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10800, 21600, 43200].find(
                 step => step >= size) ??
    86400 * Math.ceil(roundStep(size / 86400));
  const severalDays = dayAt(day[0]) !== dayAt(day[1]);
  // Ticks are at round local times, so each period of constant UTC offset has its own.
  return findOffsetPeriods(...range).flatMap(({begin, end, shift}) => {
    const localRange = [Math.max(seconds[0], begin) + shift, Math.min(seconds[1], end - 1) + shift];
    return multiples(localRange, step).map(second => {
      const time = (second - shift - clock.start) / clock.unit;
      return [time, severalDays && second % 86400 === 0 ? dateText(time) : hourText(time, step < 60 ? 8 : 5)];
    });
  });
}

// `textAt(x, y)` gives the tip for a point of the canvas, or nothing.
function addTip(canvas, textAt) {
  const tip = $('tip');
  canvas.addEventListener('pointermove', event => {
    const text = event.buttons ? '' : textAt(event.offsetX, event.offsetY);
    tip.hidden = !text;
    if (!text) return;
    tip.textContent = text;
    tip.style.left = '0';
    tip.style.left =
      `${clamp(event.clientX + 14, 0, document.documentElement.clientWidth - tip.offsetWidth)}px`;
    tip.style.top = `${clamp(event.clientY + 16, 0, innerHeight - tip.offsetHeight)}px`;
  });
  canvas.addEventListener('pointerleave', () => tip.hidden = true);
}

// Calls `drag(from, to, step)` as the pointer moves and then `drop(from, to)`; or, if it stays put, `click`.
function addGestures(canvas, {click, drag, drop = () => {}}) {
  let from = null, last = null, moved = false;
  const at = event => [event.offsetX, event.offsetY];
  canvas.addEventListener('pointerdown', event => {
    if (event.button) return;
    canvas.setPointerCapture(event.pointerId);
    [from, last, moved] = [at(event), at(event), false];
  });
  canvas.addEventListener('pointermove', event => {
    if (!from) return;
    const to = at(event);
    moved ||= Math.hypot(to[0] - from[0], to[1] - from[1]) > 4;
    if (!moved) return;
    drag(from, to, [to[0] - last[0], to[1] - last[1]]);
    last = to;
  });
  canvas.addEventListener('pointerup', event => {
    if (from) moved ? drop(from, at(event)) : click(...from);
    from = null;
  });
  canvas.addEventListener('pointercancel', () => from = null);
}
)js";

}  // namespace routecast::detail::page
