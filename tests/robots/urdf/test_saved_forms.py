"""However a file was saved, it gives the clean file's robot."""

import pytest

CLEAN = """<?xml version="1.0" encoding="UTF-8"?>
<robot name="arm">
  <link name="base"/>
  <link name="arm">
    <inertial>
      <origin xyz="0.5 0 -0.25"/> <mass value="2"/>
      <inertia ixx="1" iyy="2" izz="2.5" ixy="0" ixz="0" iyz="0"/>
    </inertial>
  </link>
  <joint name="épaule" type="revolute">
    <parent link="base"/> <child link="arm"/> <origin xyz="0 0 0" rpy="0 0 0"/> <axis xyz="1 0 0"/>
  </joint>
</robot>
"""


def adding(element):
    return CLEAN.replace("</robot>", element + "</robot>")


FORMS = {
    **{
        encoding: CLEAN.encode(encoding) for encoding in ["utf-8-sig", "utf-16", "utf-32", "cp1252"]
    },
    "big-endian": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "declared encoding": CLEAN.replace("UTF-8", "macintosh").encode("macintosh"),
    "falsely declared": CLEAN.replace("UTF-8", "UTF-16"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "blank lines first": "\n \n\t" + CLEAN,
    "licence first": "<!-- Licence -->\n" + CLEAN,
    "no declaration": CLEAN.partition("\n")[2],
    "doctype": CLEAN.replace("<robot", '<!DOCTYPE robot SYSTEM "urdf.dtd"><robot'),
    "comments": adding('<!-- ---- <link name="old"/> <xacro:old/> ${x} &c; --->'),
    "CDATA": adding("<gazebo><![CDATA[ <!-- &x; ]]></gazebo><!-- -->"),
    "ampersand": adding('<material name="R&D"/>'),
    "character reference": CLEAN.replace("é", "&#233;"),
    "namespaces": CLEAN.replace("<robot", '<robot xmlns="urn:urdf" xmlns:xacro="urn:xacro"'),
    "unbound prefix": adding('<gazebo><sensor:camera a:b="$(find x)"/><link name="x"/></gazebo>'),
    "other joints": adding(
        '<transmission><joint name="épaule"/></transmission>'
        '<ros2_control><joint name="épaule"/></ros2_control>'
    ),
    "missing mesh": CLEAN.replace(
        "<inertial>", '<visual><origin xyz="9 9 9"/><mesh filename="gone.stl"/></visual><inertial>'
    ),
    "defaults": CLEAN.replace('<origin xyz="0 0 0" rpy="0 0 0"/> <axis xyz="1 0 0"/>', ""),
    "no products": CLEAN.replace(' ixy="0" ixz="0" iyz="0"', ""),
    "odd spaces": CLEAN.replace("0.5 0 -0.25", " 0.5\t0\n\xa0-0.25 ").replace('"arm"/', '"arm "/'),
    "odd numbers": CLEAN.replace("0.5 0 -0.25", "+.5 0. \N{MINUS SIGN}2.5E-1"),
}


@pytest.mark.parametrize("form", FORMS)
def test_saved_form(urdf, form):
    assert FORMS[form] != CLEAN
    robot = urdf.read(FORMS[form])
    assert robot == urdf.read(CLEAN)
    assert robot.coordinates == ["épaule"]
    assert robot.mass_matrix([0])[0, 0] == pytest.approx(1 + 2 * 0.25**2)
