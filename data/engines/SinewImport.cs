// Applies Sinew's clip contracts when Unity imports a model: loops, events and root motion.
// Keep one copy of this file under Assets, and MODEL.contract.json beside MODEL.fbx.
//
// Each event calls OnSinewEvent(AnimationEvent) on the animated object: stringParameter is its name, and floatParameter
// the seconds that it lasts.
#if UNITY_EDITOR
using System;
using System.IO;
using System.Linq;
using UnityEditor;
using UnityEngine;

public class SinewImport : AssetPostprocessor
{
    [Serializable] public class Event { public string name; public float time, duration; }
    [Serializable] public class Clip { public string name, root_motion; public bool loop; public float fps; public float[] range; public Event[] events; }
    [Serializable] public class Joint { public string name, role; }
    [Serializable] public class Skeleton { public string plan; public Joint[] joints; }
    [Serializable] public class Contract { public int version; public Clip[] clips; public Skeleton skeleton; }

    // MODEL@CLIP.fbx shares the contract of MODEL.fbx.
    Contract ReadContract()
    {
        string stem = Path.ChangeExtension(assetPath, null);
        string path = stem + ".contract.json";
        if (!File.Exists(path) && stem.Contains("@"))
            path = stem.Substring(0, stem.LastIndexOf('@')) + ".contract.json";
        if (!File.Exists(path))
            return null;
        context.DependsOnSourceAsset(path);
        Contract contract = JsonUtility.FromJson<Contract>(File.ReadAllText(path));
        if (contract.version == 1)
            return contract;
        Debug.LogWarning(path + " is from a later Sinew. Replace SinewImport.cs with the one that came with it.");
        return null;
    }

    // Only on the first import, so that a later choice in the inspector stands.
    void OnPreprocessModel()
    {
        var importer = (ModelImporter)assetImporter;
        Contract contract = ReadContract();
        if (contract == null || contract.skeleton == null || contract.skeleton.joints == null || !importer.importSettingsMissing)
            return;
        bool isHuman = contract.skeleton.plan == "biped";
        importer.animationType = isHuman ? ModelImporterAnimationType.Human : ModelImporterAnimationType.Generic;
        importer.avatarSetup = ModelImporterAvatarSetup.CreateFromThisModel;
        Joint root = contract.skeleton.joints.FirstOrDefault(joint => joint.role == "root");
        if (root != null && contract.clips.Any(clip => clip.root_motion == "root"))
            importer.motionNodeName = root.name;
    }

    void OnPreprocessAnimation()
    {
        var importer = (ModelImporter)assetImporter;
        Contract contract = ReadContract();
        if (contract == null)
            return;
        ModelImporterClipAnimation[] takes = importer.defaultClipAnimations;
        foreach (ModelImporterClipAnimation take in takes) {
            Clip clip = contract.clips.FirstOrDefault(candidate => candidate.name == take.takeName);
            if (clip != null)
                Apply(clip, take);
        }
        importer.clipAnimations = takes;
    }

    static void Apply(Clip clip, ModelImporterClipAnimation take)
    {
        bool travels = clip.root_motion == "root" || clip.root_motion == "hips";
        take.loopTime = clip.loop;
        take.lockRootRotation = take.lockRootPositionXZ = !travels; // "Bake Into Pose"
        take.lockRootHeightY = true;
        take.keepOriginalOrientation = take.keepOriginalPositionXZ = take.keepOriginalPositionY = true;

        // An importer's event times run from 0 to 1.
        float seconds = Mathf.Max(clip.range[1] - clip.range[0], 1) / clip.fps;
        take.events = (clip.events ?? new Event[0]).Select(happening => new AnimationEvent {
            functionName = "OnSinewEvent",
            stringParameter = happening.name,
            floatParameter = happening.duration,
            time = Mathf.Clamp01(happening.time / seconds),
            messageOptions = SendMessageOptions.DontRequireReceiver,
        }).ToArray();
    }
}
#endif
