#version 100
precision highp float;

// In physical pixels: the way from the box's centre; its half size, corner radius and stroke width.
varying highp vec2 offset;
varying highp vec4 shape;
varying lowp vec4 colour;

void main() {
    vec2 beyond = abs(offset) - shape.xy + shape.z;
    float outside = length(max(beyond, 0.0)) + min(max(beyond.x, beyond.y), 0.0) - shape.z;
    float cover = clamp(0.5 - outside, 0.0, 1.0) * clamp(0.5 + outside + shape.w, 0.0, 1.0);
    gl_FragColor = vec4(colour.rgb, colour.a * cover);
}
